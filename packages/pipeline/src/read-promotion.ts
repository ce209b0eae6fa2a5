import { askGit, type Context, lookUp, UsageError, type Values } from "@slipway/core";
import { isNone, sameEnvironment } from "@slipway/steps";
import type { planInputs } from "./inputs.ts";

/** The environment that this run promotes from, if any. Refuses inputs that would have no effect. */
export function readPromotion(inputs: Values<typeof planInputs>, context: Context): string | undefined {
  const { promoteFrom = "none", environment = "" } = inputs;
  const isCheck = inputs.checksOnly || inputs.fromEvent || inputs.mergeBase !== undefined;
  if (inputs.record && (isCheck || !inputs.parts.includes("operator") || environment === ""))
    throw new UsageError({
      message: "`record` is set, but this run would record nothing.",
      fix: "A record needs an `environment`, and the operator in `parts`. A pull request or `checks-only` is never recorded.",
    });
  // Environments may share one settings file.
  if (!isNone(promoteFrom) && !isCheck && !sameEnvironment(promoteFrom, environment)) return promoteFrom;
  if (lookUp("commit", context.sources))
    throw new UsageError({
      message: "`commit` is set, but this run is not a promotion, so it would ship what is checked out.",
      fix: "Set `promote-from` to the environment that the commit has passed, or check out the commit.",
    });
  return undefined;
}

export async function areCommitted(context: Context, folder: string): Promise<boolean> {
  return Boolean(await askGit(context, "--literal-pathspecs", "ls-files", "--", folder));
}

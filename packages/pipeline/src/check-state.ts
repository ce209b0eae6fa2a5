import { type Context, lenient, resolveInputs } from "@slipway/core";
import { allowLocalState, backendConfig, examples, terraform, workspace } from "@slipway/steps/inputs";
import { checkExamples, dialectOfName } from "@slipway/terraform";
import type { Plan } from "./plan.ts";

/** A workflow's last stage applies the examples. If their state would be lost, that must not show only after the deploy. */
export async function checkStateAhead(context: Context, { stages, settings }: Plan): Promise<void> {
  if (settings.registryMode !== "apply" || !stages.some(({ id }) => id === "registry")) return;
  const given = await resolveInputs(
    { examples, allowLocalState, backendConfig, workspace, terraform: lenient(terraform) },
    context,
  );
  const request = { ...given, mode: "apply", installFrom: "registry", terraformEnv: {}, variables: {} } as const;
  await checkExamples(context, { ...request, provider: undefined, version: undefined }, dialectOfName(given.terraform));
}

import { ask, CommandFailure } from "./process.ts";
import type { Context } from "./step.ts";

/** The commit that is checked out. A checkout made without git has only the runner's word for it. */
export async function currentCommit(context: Context): Promise<string | undefined> {
  try {
    return await ask(context, { program: "git", args: ["rev-parse", "--verify", "HEAD"] });
  } catch (error) {
    if (error instanceof CommandFailure) return context.env.GITHUB_SHA || undefined;
    throw error;
  }
}

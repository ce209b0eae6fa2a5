import { userInfo } from "node:os";
import type { Context } from "@slipway/core";
import { Forge } from "./api.ts";
import { isGiteaRunner } from "./event.ts";

/** GitHub names a run's page by its id, and Gitea 1.25 by its number. Gitea is asked, as its versions may differ. */
export async function findRunPage(context: Context, token: string | undefined): Promise<URL | null> {
  const { GITHUB_SERVER_URL: server = "", GITHUB_REPOSITORY: repository = "", ...env } = context.env;
  const pageOf = (run: string | undefined): URL | null =>
    run ? URL.parse(`${server}/${repository}/actions/runs/${run}`) : null;
  if (!isGiteaRunner(env)) return pageOf(env.GITHUB_RUN_ID);
  const ask = async (): Promise<URL | null> =>
    token ? URL.parse(await new Forge(context, token).findRunPage(Number(env.GITHUB_RUN_ID))) : null;
  return (await ask().catch(() => null)) ?? pageOf(env.GITHUB_RUN_NUMBER);
}

/** Who runs this step, and the page of the workflow's run, for the records that Slipway keeps. */
export async function describeRun(context: Context): Promise<{ who: string; link?: string }> {
  const { GITHUB_TRIGGERING_ACTOR: starter, GITHUB_ACTOR: actor, USER: user } = context.env;
  return { who: starter || actor || user || nameOfUser(), link: (await findRunPage(context, undefined))?.href };
}

/** A container's user may have no name. */
function nameOfUser(): string {
  try {
    return userInfo().username;
  } catch {
    return "unknown";
  }
}

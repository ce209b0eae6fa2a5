import { hash } from "node:crypto";
import { causeOf, type Context } from "@slipway/core";
import { findRunPage, Forge, ForgeError } from "@slipway/forge";
import { commentBytes, renderReport, type Report } from "@slipway/report";

/** Returns the comment's URL. A comment that cannot be written is no reason to fail a deploy. */
export async function writeComment(
  context: Context,
  token: string | undefined,
  number: number,
  report: Report,
): Promise<string> {
  if (token === undefined) {
    context.log.warn("No comment was written on the pull request, because `github-token` is not set.");
    return "";
  }
  try {
    return await new Forge(context, token).upsertComment(
      number,
      `<!-- slipway ${hash("sha256", report.title).slice(0, 16)} -->`,
      renderReport(report, commentBytes),
    );
  } catch (error) {
    const isReadOnly = error instanceof ForgeError && [401, 403, 404].includes(error.status);
    const why = isReadOnly
      ? " The token needs the permission `pull-requests: write`, which a pull request from a fork does not get."
      : "";
    context.log.warn(`The comment was not written: ${causeOf(error)}${why} The report is in the job's summary.`);
    return "";
  }
}

export async function makeFooter(
  context: Context,
  token: string | undefined,
  head: string | undefined,
): Promise<string> {
  const commit = /^[\da-f]{12}/.exec(head ?? context.env.GITHUB_SHA ?? "")?.[0];
  const run = await findRunPage(context, token);
  return [commit && `Commit ${commit}`, run && `[Log](<${run.href}>)`].filter(Boolean).join(" · ");
}

import { hash } from "node:crypto";
import { causeOf, type Context, count, defineStep, listed, output } from "@slipway/core";
import { Forge, ForgeError, readEvent } from "@slipway/forge";
import {
  commentBytes,
  hasFailed,
  maskRecord,
  nameOf,
  readRecords,
  renderReport,
  type Report,
  summaryBytes,
  withWorkflowSteps,
} from "@slipway/report";
import { dryRun, environment } from "./inputs/run.ts";
import { githubToken, note, steps } from "./inputs/workflow.ts";

export default defineStep({
  description: "Write the job's results to its summary, and keep one pull request comment up to date.",
  inputs: { githubToken, steps, environment, note, dryRun },
  outputs: { commentUrl: output.string("The comment's URL. It is empty if there is no comment.") },
  needs: { event: (_, { env }) => readEvent(env) },
  async run(inputs, context, { event }) {
    const { env } = context;
    const stored = await readRecords(context);
    const records = withWorkflowSteps(stored.records, inputs.steps ?? {}).filter(
      // A pipeline's steps have records of their own, unless it stopped before them.
      ({ step, table }) => step !== "report" && !(step === "pipeline" && table),
    );
    const title = ["Slipway", env.GITHUB_WORKFLOW, inputs.environment].filter(Boolean).join(" · ");
    const lack = stored.unread.length > 0 && `This report is not complete: ${listed(stored.unread)} could not be read.`;
    const report: Report = {
      records: records.map((record) => maskRecord(context.secrets, record)),
      title: context.secrets.redact(title),
      note: context.secrets.redact([inputs.note, lack].filter(Boolean).join(" ")),
      footer: footerOf(context, event.pull_request?.head?.sha),
      folder: env.GITHUB_WORKSPACE ?? context.directory,
    };

    const number = event.pull_request?.number ?? event.number;
    const commentUrl = number && !inputs.dryRun ? await writeComment(context, inputs.githubToken, number, report) : "";
    const failed = records.filter(hasFailed).length;
    return {
      summary: `Reported ${count(records.length, "step")}${failed > 0 ? `, ${failed} of them failed` : ""}`,
      outputs: { commentUrl },
      table: [
        ["Step", "Result", "Summary"],
        ...records.map((record) => [nameOf(record), record.status, record.summary]),
      ],
      markdown: renderReport(report, summaryBytes),
    };
  },
});

/** A comment that cannot be written is no reason to fail a deploy. */
async function writeComment(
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

function footerOf({ env }: Context, head: string | undefined): string {
  const commit = /^[\da-f]{12}/.exec(head ?? env.GITHUB_SHA ?? "")?.[0];
  const run =
    env.GITHUB_RUN_ID &&
    URL.parse(`${env.GITHUB_SERVER_URL ?? ""}/${env.GITHUB_REPOSITORY ?? ""}/actions/runs/${env.GITHUB_RUN_ID}`);
  return [commit && `Commit ${commit}`, run && `[Log](<${run.href}>)`].filter(Boolean).join(" · ");
}

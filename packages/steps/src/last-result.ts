import { defineStep, UsageError } from "@slipway/core";
import { Forge, readEvent } from "@slipway/forge";
import { githubToken } from "./inputs/workflow.ts";

export default defineStep({
  description:
    "On Gitea and Forgejo, fail unless this job passed the last time on the pull request's commit. It is for a run that has checked nothing.",
  inputs: { githubToken: { ...githubToken, optional: false } },
  outputs: {},
  needs: {
    forge: (inputs, context) => new Forge(context, inputs.githubToken ?? ""),
    async commit(_, { env }) {
      const commit = (await readEvent(env)).pull_request?.head?.sha;
      if (commit === undefined) throw new UsageError("No pull request has started this run.");
      return commit;
    },
  },
  async run(_, { env }, { forge, commit }) {
    const name = `${env.GITHUB_WORKFLOW ?? ""} / ${env.GITHUB_JOB ?? ""} (`;
    const last = await forge.findLastResult(commit, (one) => one.startsWith(name));
    if (last === "success") return { summary: "The last run on this commit has passed", outputs: {} };
    const message = `This run has checked nothing, and the last run on this commit has ${last ? "failed" : "not ended yet"}.`;
    const fix = last ? "See that run's log." : "Its result will replace this one.";
    return { summary: message, outputs: {}, problems: [{ message, fix }] };
  },
});

import { join } from "node:path";
import { ask, count, defineStep, findTool, output, UsageError } from "@slipway/core";
import { Forge } from "@slipway/forge";
import { dryRun } from "./inputs/run.ts";
import { branch, githubToken, title } from "./inputs/workflow.ts";

export default defineStep({
  description: "Offer the changes to tracked files, such as version-bump's, as a pull request.",
  inputs: { githubToken: { ...githubToken, optional: false }, branch, title, dryRun },
  outputs: { url: output.string("The pull request's URL; empty if nothing had changed.") },
  needs: {
    program: (_, context) => findTool("git", context, "Install git."),
    forge: (inputs, context) => new Forge(context, inputs.githubToken ?? ""),
    base({ branch }, { env }) {
      const base = /^refs\/heads\/(.+)/.exec(env.GITHUB_REF ?? "")?.[1];
      if (!base)
        throw new UsageError("The workflow does not run on a branch, so there is none to open a pull request against.");
      if (base === branch)
        throw new UsageError(`branch: ${branch} is the one that the workflow runs on, and would be replaced.`);
      return base;
    },
  },
  async run(inputs, context, { program, forge, base }) {
    const { branch, title } = inputs;
    const { GITHUB_SERVER_URL: server = "", GITHUB_REPOSITORY: repository = "" } = context.env;
    // With an index of its own, the checkout stays as it is.
    const identity = {
      GIT_AUTHOR_NAME: "Slipway",
      GIT_AUTHOR_EMAIL: "slipway@noreply.invalid",
      GIT_COMMITTER_NAME: "Slipway",
      GIT_COMMITTER_EMAIL: "slipway@noreply.invalid",
    };
    const git = (args: string[], env = {}): Promise<string> =>
      ask(context, { program, args, env: { GIT_INDEX_FILE: join(context.scratch, "index"), ...identity, ...env } });
    await git(["read-tree", "HEAD"]);
    await git(["add", "--update", "."]);
    const files = (await git(["diff", "--cached", "--name-only"])).split("\n").filter(Boolean);
    const table = [["File"], ...files.map((file) => [file])];
    if (files.length === 0) return { summary: "Nothing has changed", outputs: { url: "" } };
    if (inputs.dryRun)
      return { summary: `Dry run: would offer ${count(files.length, "file")}`, outputs: { url: "" }, table };

    const commit = await git(["commit-tree", await git(["write-tree"]), "-p", "HEAD", "-m", title]);
    const login = Buffer.from(`x-access-token:${inputs.githubToken ?? ""}`).toString("base64");
    context.conceal(login);
    // The empty value first drops a header that the checkout has left, as two are refused.
    const key = `http.${server}/.extraheader`;
    const authorised = {
      GIT_CONFIG_COUNT: "2",
      GIT_CONFIG_KEY_0: key,
      GIT_CONFIG_VALUE_0: "",
      GIT_CONFIG_KEY_1: key,
      GIT_CONFIG_VALUE_1: `Authorization: Basic ${login}`,
      GIT_TERMINAL_PROMPT: "0",
    };
    await git(
      ["push", "--force", "--no-verify", `${server}/${repository}.git`, `${commit}:refs/heads/${branch}`],
      authorised,
    );
    const url = await forge.openPullRequest({
      head: branch,
      base,
      title,
      body: "These files now name what was released.",
    });
    return { summary: `Offered ${count(files.length, "file")} as ${url}`, outputs: { url }, table };
  },
});

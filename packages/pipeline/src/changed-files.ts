import { realpath } from "node:fs/promises";
import { relative, resolve } from "node:path";
import { askGit, type Context } from "@slipway/core";
import { readEvent } from "./event.ts";

/** The changed files as absolute paths, or why they cannot be known. */
export type Comparison = { files: string[]; base: string } | { unknown: string };

export async function compareCommits(context: Context, given: { base?: string; head?: string }): Promise<Comparison> {
  const git = (...args: string[]): Promise<string | undefined> => askGit(context, ...args);
  const commitOf = (ref: string): Promise<string | undefined> =>
    git("rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`);
  const [top, event] = await Promise.all([git("rev-parse", "--show-toplevel"), readEvent(context.env)]);
  if (top === undefined) return { unknown: "this is not a git checkout" };

  const isPush = !event.pull_request && Boolean(event.before);
  const baseRef =
    given.base ??
    event.pull_request?.base?.sha ??
    event.before ??
    (context.env.GITHUB_EVENT_NAME ? undefined : "origin/HEAD");
  if (!baseRef) return { unknown: "this event has nothing to compare with" };
  if (/^0+$/.test(baseRef)) return { unknown: "this is the branch's first push" };
  const hint =
    (await git("rev-parse", "--is-shallow-repository")) === "true"
      ? "the clone is shallow; give actions/checkout fetch-depth: 0"
      : "as after a force push, or when it was never fetched";
  const base = await commitOf(baseRef);
  if (!base) return { unknown: `${baseRef} is not in this clone (${hint})` };

  // The checkout of a pull request is a merge, which may hold newer changes of the base branch too.
  const headRef = given.head ?? event.pull_request?.head?.sha;
  const head = headRef === undefined ? undefined : await commitOf(headRef);
  if (given.head && !head) return { unknown: `${given.head} is not in this clone (${hint})` };
  // A push replaces what was shipped, so what a force push dropped has changed too.
  const from = isPush ? base : await git("merge-base", base, head ?? "HEAD");
  if (!from) return { unknown: `${baseRef} has no common ancestor with this commit here (${hint})` };

  // With no head, the working tree is compared, new files included. A rename counts at both ends.
  const lists = await Promise.all([
    git("-C", top, "diff", "--name-only", "--no-renames", "--no-relative", "-z", from, ...(head ? [head] : []), "--"),
    head ? "" : git("-C", top, "ls-files", "--others", "--exclude-standard", "-z"),
  ]);
  if (lists.includes(undefined)) return { unknown: "git could not compare the two commits" };
  const root = resolve(context.directory, relative(await realpath(context.directory), top));
  return {
    base: from,
    files: lists
      .join("\0")
      .split("\0")
      .filter(Boolean)
      .map((file) => resolve(root, file)),
  };
}

// A promotion ships the files of the commit that passed. A workflow checks that commit out. `pipeline` must leave the
// user's working tree alone, so it writes the commit to a scratch folder, and points the stages' inputs at that.
import { realpath } from "node:fs/promises";
import { isAbsolute, join, relative, resolve } from "node:path";
import {
  askGit,
  CommandFailure,
  type Context,
  Failure,
  gather,
  type Input,
  isWithin,
  kebabCase,
  kindOfPath,
  listed,
  lookUp,
  resolveInput,
  resolveInputs,
  type Setting,
  splitList,
  writeCommitFiles,
} from "@slipway/core";
import { candidateInputs, candidateOf, readOrigin } from "@slipway/steps";
import { api, crdOutput, crds, examples, helmValues, manifests, providerDirectory } from "@slipway/steps/inputs";
import type { Decisions } from "./decisions.ts";

/** The inputs that name what is shipped. */
const shippedInputs: Record<string, Input<string | string[]>> = {
  crds,
  crdOutput,
  manifests,
  helmValues,
  providerDirectory,
};

/** Returns the context in which the stages run. */
export async function usePromotedCommit(context: Context, decisions: Decisions): Promise<Context> {
  const inputs = await resolveInputs(candidateInputs, context);
  const { commit } = await candidateOf(inputs, context, await readOrigin(inputs, context));
  const settings = new Map<string, Setting>([["commit", { text: commit }]]);
  const pinned = { ...context, sources: [settings, ...context.sources] };
  const [head, edits] = await gather([
    askGit(context, "rev-parse", "--verify", "HEAD"),
    askGit(context, "status", "--porcelain"),
  ]);
  if (head === commit && edits === "") return pinned;

  const { tree, top } = await writeFiles(context, commit);
  await refuseOtherExamples(context, commit, decisions);
  await warnAboutSettings(context, commit);
  const directory = join(tree, relative(top, await realpath(context.directory)));
  const mapped = { ...shippedInputs, ...(decisions.generates && { api }) };
  for (const [key, input] of Object.entries(mapped)) {
    const text = await findInCommit(context, kebabCase(key), input, {
      directory,
      top,
      tree,
      generates: decisions.generates,
    });
    if (text !== undefined) settings.set(kebabCase(key), { text });
  }
  context.log.info(`The CRDs, the manifests and the provider are read from the commit ${commit.slice(0, 12)}.`);
  return { ...pinned, commit };
}

async function writeFiles(context: Context, commit: string): Promise<{ tree: string; top: string }> {
  try {
    const files = await writeCommitFiles(context, commit);
    if (files.missing.length > 0)
      context.log.warn(
        `This clone lacks the submodules ${listed(files.missing.map(({ path }) => path))} of that commit, so their folders are empty.`,
      );
    return files;
  } catch (error) {
    if (!(error instanceof CommandFailure)) throw error;
    throw new Failure({
      message: `The commit ${commit.slice(0, 12)} is to be shipped, but git cannot read its files here.`,
      fix: "Run this in a clone with the whole history (git fetch --unshallow, or `fetch-depth: 0`).",
    });
  }
}

interface Copy {
  /** The root of the user's checkout, and of the commit's files. */
  top: string;
  tree: string;
  /** The project's folder within `tree`. */
  directory: string;
  /** Whether the CRDs will be generated there. */
  generates: boolean;
}

/**
 * An input's value with each path moved into the commit's files. A path that git does not know stays: it is outside
 * the repository, or it was generated before this step.
 */
async function findInCommit(
  context: Context,
  name: string,
  input: Input<string | string[]>,
  { top, tree, directory, generates }: Copy,
): Promise<string | undefined> {
  const found = typeof input.default === "object" ? input.default.find?.({ ...context, directory }) : input.default;
  const text = lookUp(name, context.sources)?.text ?? found;
  if (!text) return undefined;
  const here = await realpath(context.directory);
  const moved = (input.shape === "list" ? splitList(text) : [text.trim()]).map(async (entry) => {
    const real = resolve(here, isAbsolute(entry) ? relative(context.directory, entry) : entry);
    if (!isWithin(top, real)) return entry;
    const inCommit = join(tree, relative(top, real));
    const isWritten = name === "crd-output" || (name === "crds" && generates);
    if (isWritten || kindOfPath(inCommit) || /[*?{[]/.test(entry)) return inCommit;
    if (await askGit(context, "--literal-pathspecs", "ls-files", "--", entry)) return inCommit;
    context.log.warn(`\`${name}\`: ${entry} is not in git, so it is used as it is now.`);
    return entry;
  });
  return (await gather(moved)).join("\n");
}

/** The examples keep their state and their lock files in the working tree, so they run there. */
async function refuseOtherExamples(context: Context, commit: string, { has }: Decisions): Promise<void> {
  if (!has.examples) return;
  const folders = (await resolveInput("examples", examples, context.sources, context)) ?? [];
  if (await isSameInHead(context, commit, folders)) return;
  throw new Failure({
    message: `The examples have changed since the commit ${commit.slice(0, 12)}, so they may not work with it.`,
    fix: "Check out that commit, or leave `examples` out of `parts`.",
  });
}

async function warnAboutSettings(context: Context, commit: string): Promise<void> {
  const settings = context.sources.flatMap((source) => [...source.values()]);
  const files = [...new Set(settings.flatMap(({ file, line }) => (file && line ? [file] : [])))];
  if (!(await isSameInHead(context, commit, files)))
    context.log.warn(
      `The settings file has changed since the commit ${commit.slice(0, 12)}. Today's settings are used.`,
    );
}

async function isSameInHead(context: Context, commit: string, paths: string[]): Promise<boolean> {
  if (paths.length === 0) return true;
  return !(await askGit(context, "--literal-pathspecs", "diff", "--name-only", commit, "HEAD", "--", ...paths));
}

import { type Context, currentCommit } from "@slipway/core";
import type { Labels } from "@slipway/oci";
import { compareWithGit } from "./checkout.ts";
import { isRegular, joinFootprints, observeFiles } from "./footprint.ts";
import { inputsLabel, partsLabel, revisionLabel } from "./labels.ts";
import { chooseModes, type ModeRule, otherCheckouts, withModes } from "./modes.ts";
import { fewOf, namesOfFiles } from "./naming.ts";
import { compareParts, partsOf } from "./parts.ts";
import { hashInputs, type Part, type Reading, type Recipe, type Sources } from "./recipe.ts";

/** What the image of one reading of the inputs is. */
export interface Identity {
  recipe: Recipe;
  reading: Reading;
  modeOf: ModeRule;
  /** The hash, with the modes of `modeOf`. */
  inputs: string;
  /** The hash with the modes on disk, under which earlier versions of Slipway stored this checkout's image. */
  inputsOnDisk: string;
  parts: Part[];
  commit?: string;
  /** The inputs that are not as the commit has them. */
  edits: string[];
  /** The git repositories that hold inputs. */
  repositories: string[];
}

/**
 * How a stored image is from the same inputs. Only an earlier version of Slipway gives the last two: it hashed a
 * checkout's `modes` as they were, and left values of ko's `templates` out.
 */
export type Likeness = "same" | "modes" | "templates";

/** `settingsFiles` count as inputs where they have uncommitted edits. */
export async function identify(
  context: Context,
  recipe: Recipe,
  reading: Reading,
  settingsFiles: string[],
): Promise<Identity> {
  const commit = await currentCommit(context);
  const footprint = joinFootprints([reading, await observeFiles(settingsFiles)]);
  const { edits, tracked, flipped, read, unread } = await compareWithGit(context, footprint, commit);
  if (commit && unread.length > 0)
    context.log.warn(
      `git cannot read the repository at ${namesOfFiles(context, unread)}, so uncommitted edits were not looked for. \`git status\` there tells why.`,
    );
  else if (commit && read.length === 0)
    context.log.info("The build context is in no git repository, so it was not compared with the commit.");

  const isTracked = new Set(tracked);
  const modeOf = chooseModes(reading.seen, isTracked, new Set(flipped));
  const opened = reading.seen.filter(
    ({ file, mode, copy }) => copy && !isTracked.has(file) && isRegular(mode) && modeOf(file, mode) & ~mode,
  );
  if (opened.length > 0)
    context.log.info(
      `git does not track these files, and their permissions look like the umask's, so the build gets them readable by all: ${namesOfFiles(
        context,
        opened.map(({ file }) => file),
      )}. Use COPY --chmod for others.`,
    );
  const sources = withModes(reading, recipe.context, modeOf);
  return {
    recipe,
    reading,
    modeOf,
    inputs: hashInputs(recipe, sources),
    inputsOnDisk: hashInputs(recipe, reading),
    parts: partsOf(recipe, sources, reading.settings),
    commit,
    edits: [...edits, ...(reading.otherEdits ?? [])],
    repositories: read,
  };
}

export function isFromEarlierVersion(labels: Labels): boolean {
  return inputsLabel in labels && !(partsLabel in labels);
}

export function likenessOf(identity: Identity, labels: Labels): Likeness | undefined {
  const { recipe, reading, modeOf, inputs, repositories } = identity;
  if (labels[inputsLabel] === inputs) return "same";
  if (!isFromEarlierVersion(labels)) return undefined;
  const sources = withModes(reading, recipe.context, modeOf);
  // Without git, other modes may have been chosen.
  const checkouts = repositories.length > 0 ? otherCheckouts : [];
  const matches = (instructions: string): boolean => {
    const isIt = (other: Sources): boolean => hashInputs(recipe, { ...other, instructions }) === labels[inputsLabel];
    return isIt(reading) || checkouts.some((rule) => isIt(withModes(sources, recipe.context, rule)));
  };
  if (matches(reading.instructions)) return "modes";
  return reading.earlierInstructions !== undefined && matches(reading.earlierInstructions) ? "templates" : undefined;
}

/** Whether an image from these inputs names a commit that has others. Earlier versions labelled edits so. */
export async function hasFalseRevision(context: Context, identity: Identity, labels: Labels): Promise<boolean> {
  const revision = labels[revisionLabel] ?? "";
  if (revision === identity.commit) return identity.edits.length > 0;
  if (!isFromEarlierVersion(labels) || !/^[\da-f]{40,64}$/.test(revision)) return false;
  return (await compareWithGit(context, identity.reading, revision)).edits.length > 0;
}

/** A sentence on how a stored image's inputs differ from these. */
export function explainDifference({ parts }: Identity, labels: Labels): string {
  const { [inputsLabel]: inputs, [partsLabel]: record, [revisionLabel]: revision } = labels;
  if (inputs === undefined) return "Slipway did not build that image, so its inputs are not known.";
  const differences = record === undefined ? undefined : compareParts(parts, record, inputs);
  if (differences?.length) return `These inputs differ: ${fewOf(differences)}.`;
  const cause =
    record === undefined
      ? "An earlier version of Slipway built that image and stored only the hash"
      : `The image's label ${partsLabel} does not show the difference`;
  const hint = revision && /^[\da-f]{7,64}$/.test(revision) ? ` Its label names the commit ${revision}.` : "";
  return `${cause}, so it is not known which inputs differ.${hint}`;
}

import { Failure, type Problem } from "@slipway/core";
import { fetchLabels, findStored, type Labels, type Registry, unknownDigest } from "@slipway/oci";
import { namesCommit } from "./commit-tags.ts";
import {
  explainDifference,
  hasFalseRevision,
  type Identity,
  isFromEarlierVersion,
  type Likeness,
  likenessOf,
} from "./identity.ts";
import { inputsLabel } from "./labels.ts";
import { isRelease, planPublish, type TagState, type Wish } from "./plan.ts";
import { inputsTag } from "./recipe.ts";

/** What is to be published, and where. */
export interface Target {
  registry: Registry;
  identity: Identity;
  wish: Wish;
  tags: string[];
}

export interface SurveyedTag extends TagState {
  labels?: Labels;
  likeness?: Likeness;
}

export interface Survey {
  states: SurveyedTag[];
  /** The image that makes a build needless. */
  reuse?: { digest: string; likeness: Likeness; lacksInputsTag: boolean };
}

/** Reads what the registry holds, and refuses to go on if a release would have to move. */
export async function surveyRegistry(target: Target): Promise<Survey> {
  const { identity, wish } = target;
  const [states, kept] = await Promise.all([surveyTags(target), findKept(target, identity.inputs)]);
  const earlier =
    kept || identity.inputsOnDisk === identity.inputs ? undefined : await findKept(target, identity.inputsOnDisk);
  const { reuse: digest } = planPublish(wish, kept ?? earlier, states);
  if (digest === undefined) return { states };
  const held = states.find((state) => state.digest === digest && state.likeness)?.likeness;
  const likeness = digest === kept ? "same" : (held ?? "modes");
  return { states, reuse: { digest, likeness, lacksInputsTag: !kept && likeness === "same" } };
}

/** Like `surveyRegistry`, without looking for an image to reuse. */
export async function surveyTags(target: Target): Promise<SurveyedTag[]> {
  const states = await Promise.all(target.tags.map((tag) => surveyTag(target, tag)));
  const { conflicts } = planPublish(target.wish, undefined, states);
  if (conflicts.length === 0) return states;
  throw new Failure(conflicts.map((state) => explainConflict(target, state)));
}

async function surveyTag({ registry, identity, wish }: Target, tag: string): Promise<SurveyedTag> {
  const { digest } = (await findStored(registry, tag)) ?? {};
  if (!digest || !(isRelease(tag) || namesCommit(tag, identity.commit))) return { tag, digest };
  const labels = await fetchLabels(registry, digest);
  if (!labels) {
    const isKept = digest !== unknownDigest && digest === (await findStored(registry, inputsTag(wish.inputs)))?.digest;
    return isKept ? { tag, digest, inputs: wish.inputs, likeness: "same" } : { tag, digest };
  }
  const state = { tag, digest, labels, isEarlier: isFromEarlierVersion(labels) };
  const likeness = likenessOf(identity, labels);
  if (!likeness) return { ...state, inputs: labels[inputsLabel] };
  // A release cannot be replaced by a better image. The commit's tag can.
  const isReplaced =
    !isRelease(tag) && (likeness === "templates" || (await hasFalseRevision(registry.context, identity, labels)));
  return isReplaced ? state : { ...state, likeness, inputs: wish.inputs };
}

/** The digest under the tag of this hash, if that image may be reused. */
async function findKept({ registry, identity, wish }: Target, inputs: string): Promise<string | undefined> {
  if (wish.rebuild || wish.doubt) return undefined;
  const { log } = registry.context;
  const { digest } = (await findStored(registry, inputsTag(inputs))) ?? {};
  if (digest === undefined) return undefined;
  if (digest === unknownDigest) {
    log.info(
      "The image from the same inputs cannot be reused, as Harbor withholds it (412) and its API does not answer.",
    );
    return undefined;
  }
  const labels = (await fetchLabels(registry, digest)) ?? {};
  // Under the hash of the modes on disk, this version stores only images whose modes were chosen.
  if (inputs !== wish.inputs && !isFromEarlierVersion(labels)) return undefined;
  if (!(await hasFalseRevision(registry.context, identity, labels))) return digest;
  log.info(`${digest} is from the same inputs, but its revision label names a commit that has other files.`);
  return undefined;
}

function explainConflict({ registry, identity }: Target, { tag, digest = "", labels }: SurveyedTag): Problem {
  const name = `${registry.repository.name}:${tag}`;
  if (!labels)
    return {
      message: `${name} exists already, and Slipway cannot tell whether it is from the same inputs: Harbor withholds it (412), and its artifact API does not tell.`,
      fix: "Let the account read artifacts in Harbor, or run the step again when the image is scanned or signed. `overwrite-tag` replaces it.",
    };
  return {
    message: `${name} exists already, built from other inputs (${digest}). ${explainDifference(identity, labels)}`,
    fix: "Publish under a new version, or set overwrite-tag to replace it.",
  };
}

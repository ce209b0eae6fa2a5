import { Failure } from "@slipway/core";
import { BadStatus, wordsOf } from "./http.ts";
import { inputsOfImage, putManifest, servedDigest } from "./manifests.ts";
import { digestOf, type Manifest } from "./oci.ts";
import { isRelease, type Plan, planPublish, type TagState, type Wish } from "./plan.ts";
import { inputsTag } from "./recipe.ts";
import type { Registry } from "./registry.ts";

export interface Survey extends Pick<Plan, "reuse"> {
  /** The digest under the inputs' own tag. */
  kept?: string;
  states: TagState[];
}

export class ImmutableTag extends Failure {}

/** Reads what the registry holds, and refuses to go on if a release would have to move. */
export async function surveyTags(registry: Registry, wish: Wish, tags: string[]): Promise<Survey> {
  const [kept, ...digests] = await Promise.all(
    [inputsTag(wish.inputs), ...tags].map((tag) => servedDigest(registry, tag)),
  );
  const states = await Promise.all(
    tags.map(async (tag, index): Promise<TagState> => {
      const digest = digests[index];
      if (!digest || !isRelease(tag)) return { tag, digest };
      return { tag, digest, inputs: digest === kept ? wish.inputs : await inputsOfImage(registry, digest) };
    }),
  );
  const { conflicts, reuse } = planPublish(wish, kept, states);
  if (conflicts.length === 0) return { kept, states, reuse };
  throw new Failure(
    conflicts.map(({ tag, digest = "" }) => ({
      message: `${registry.repository.name}:${tag} exists already, built from other inputs (${digest}).`,
      fix: "Publish under a new version, or set overwrite-tag to replace it.",
    })),
  );
}

export async function setTag(registry: Registry, tag: string, manifest: Manifest): Promise<void> {
  try {
    await putManifest(registry, tag, manifest);
  } catch (error) {
    if (!(error instanceof BadStatus)) throw error;
    // Harbor says 412; others say so in words.
    if (error.reply.status !== 412 && !/immutable/i.test(wordsOf(error.reply))) throw error;
    // It refuses even the same image, as when an attempt got through but its answer was lost.
    if ((await servedDigest(registry, tag)) === digestOf(manifest.bytes)) return;
    throw new ImmutableTag({
      message: `${registry.repository.name}:${tag} is immutable, and holds another image.`,
      evidence: wordsOf(error.reply),
      fix: "Publish under a new tag, or exempt this one from the registry's immutability rule.",
    });
  }
}

/** The digest that a pull of the tag gets. It differs from ours if a job with the same inputs came just after. */
export async function confirmTag(registry: Registry, tag: string, digest: string, inputs: string): Promise<string> {
  const served = await servedDigest(registry, tag);
  if (served && (served === digest || (await inputsOfImage(registry, served)) === inputs)) return served;
  throw new Failure({
    message: `${registry.repository.name}:${tag} was set to ${digest}, but the registry serves ${served ?? "nothing"} for it.`,
    fix: "Another job may have moved the tag. Put a tag first that only this build uses, such as the commit.",
  });
}

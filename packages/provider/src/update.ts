import { setTimeout as sleep } from "node:timers/promises";
import { type Context, Failure, jsonOf } from "@slipway/core";
import type { Bucket, Condition, Stored } from "./bucket.ts";
import { changing } from "./layout.ts";

const rounds = 60;
/** On a store that ignores conditions: longer than a rival takes from its read to its write. */
export const settlingMs = 2000;

/** `undefined` if there is no object, and `null` if it is not JSON. */
export function documentOf(stored: Stored | undefined): unknown {
  return stored && (jsonOf(new TextDecoder().decode(stored.bytes)) ?? null);
}

export interface Update {
  key: string;
  /** Gets what `documentOf` gives; returns what to store, or `undefined` to leave it. */
  change(document: unknown): unknown;
  /** The store has been seen to ignore conditions. */
  isUnsafe?: boolean;
}

/** Changes a document that others change too. It ends only when a fresh read needs no change. True if it wrote. */
export async function update({ signal }: Context, bucket: Bucket, one: Update): Promise<boolean> {
  let refusedEtag: string | undefined;
  let isBare = false;
  for (let round = 0; round < rounds; round++) {
    const stored = await bucket.get(one.key);
    const wanted: unknown = await one.change(documentOf(stored));
    if (wanted === undefined) return round > 0;

    // Ceph refuses a correct ETag in quotes and takes it bare; R2 does the opposite.
    if (stored && stored.etag === refusedEtag) isBare = !isBare;
    const condition: Condition = stored
      ? { IfMatch: isBare ? stored.etag.replaceAll('"', "") : stored.etag }
      : { IfNoneMatch: "*" };
    const isWritten = await bucket.put(changing(one.key, wanted), condition);
    refusedEtag = isWritten ? undefined : stored?.etag;

    const backoff = Math.random() * Math.min(1000, 25 * 2 ** round);
    if (one.isUnsafe) await sleep(settlingMs + backoff, undefined, { signal });
    else if (!isWritten) await sleep(backoff, undefined, { signal });
  }
  throw new Failure({
    message: `${one.key} could not be changed in ${rounds} tries: the store refused or lost each write.`,
    fix: "Run the step again; it resumes.",
  });
}

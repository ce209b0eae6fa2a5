import { setTimeout as sleep } from "node:timers/promises";
import { type Context, Failure, gather, isRecord } from "@slipway/core";
import type { Bucket } from "../../bucket/bucket.ts";
import { sortByVersion, type ListedVersion, versionsSchema } from "../../registry/documents.ts";
import type { Keys } from "../../storage/keys.ts";
import { type Address, isVersion } from "../../names.ts";
import { findNotes, writeNote, mergedNotesOf, withMergedNotes } from "./notes.ts";
import { parseDocument, updateDocument } from "../../storage/update-document.ts";
import { readCompleteRelease } from "./complete-release.ts";

const settlingMs = 1000;

export async function readListedVersions(bucket: Bucket, keys: Keys): Promise<string[]> {
  return listedIn(parseDocument(await bucket.get(keys.versions)), keys).map(({ version }) => version);
}

function listedIn(document: unknown, keys: Keys): ListedVersion[] {
  const parsed = versionsSchema.safeParse(document === undefined ? {} : document);
  if (parsed.success) return parsed.data.versions ?? [];
  throw new Failure({
    message: `${keys.versions} in the bucket is not a list of versions.`,
    fix: "To rebuild it, run registry-verify with `repair`.",
  });
}

export interface Addition {
  address: Address;
  entry: ListedVersion;
  ignoresConditions: boolean;
}

/** Adds a version to the list, and also any version that a write without a condition has dropped. */
export async function listVersion(
  context: Context,
  bucket: Bucket,
  keys: Keys,
  { address, entry, ignoresConditions }: Addition,
): Promise<void> {
  let ownNote: string | undefined;
  const restored = new Set<string>();
  const change = async (document: unknown, isUnconditional: boolean): Promise<unknown> => {
    const listed = listedIn(document, keys);
    const isListed = (version: string): boolean => listed.some((one) => one.version === version);
    const extend = (more: ListedVersion[]): object => ({
      ...(isRecord(document) && document),
      versions: sortByVersion([...listed, ...more]),
    });
    const own = isListed(entry.version) ? [] : [entry];
    // Once anybody writes without a condition, a conditional write can be undone too.
    const merged = mergedNotesOf(document);
    if (!isUnconditional && !merged) return own.length > 0 ? extend(own) : undefined;

    if (own.length > 0) ownNote ??= await writeNote(bucket, keys, entry.version);
    const notes = findNotes(keys, (await bucket.list(keys.root, "/")).keys());
    const pending = new Set([...notes].flatMap(([name, version]) => (merged?.includes(name) ? [] : version)));
    if (own.length === 0 && pending.size === 0) return undefined;
    pending.delete(entry.version);
    const dropped = [...pending].filter((version) => isVersion(version) && !isListed(version));
    const entries = await gather(
      dropped.map(async (version) => {
        restored.add(version);
        return (
          (await readCompleteRelease(bucket, keys, address, version, await bucket.list(keys.folder(version)))) ?? []
        );
      }),
    );
    return withMergedNotes(extend([...own, ...entries.flat()]), notes.keys());
  };
  await updateDocument(context, bucket, { key: keys.versions, change, ignoresConditions });
  if (restored.size === 0) return;
  // Another publisher restores what its late write drops. The verification that follows should not run before that.
  await sleep(settlingMs, undefined, { signal: context.signal });
  await updateDocument(context, bucket, { key: keys.versions, change, ignoresConditions });
}

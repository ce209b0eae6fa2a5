// A write without a condition can put an older list of versions over a newer one. So whoever adds a version first
// writes a note, which nobody overwrites, and the list names the notes that it includes. Each writer reads again
// after its write. The last writer finds every note that the list lacks, and adds those versions.
import { isRecord } from "@slipway/core";
import type { Bucket } from "../../bucket/bucket.ts";
import { type Keys, newId } from "../../storage/keys.ts";
import { privateDocument } from "../../storage/uploads.ts";

const field = "slipway_notes";

/** `undefined` if the list was never written without a condition. */
export function mergedNotesOf(document: unknown): unknown[] | undefined {
  const names = isRecord(document) ? document[field] : undefined;
  return Array.isArray(names) ? names : undefined;
}

export function withMergedNotes(document: object, notes: Iterable<string>): object {
  return { ...document, [field]: [...new Set(notes)].sort() };
}

/** The version of each note among these keys, by the note's name. */
export function findNotes(keys: Keys, present: Iterable<string>): Map<string, string> {
  const notes = [...present].flatMap((key) => keys.parseNote(key) ?? []);
  return new Map(notes.map(({ name, version }) => [name, version]));
}

/** Only a version that is complete in the bucket gets a note. Returns the note's name. */
export async function writeNote(bucket: Bucket, keys: Keys, version: string): Promise<string> {
  const name = `${version}_${newId()}`;
  await bucket.put(privateDocument(keys.note(name), { format: 1 }));
  return name;
}

import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { setFlagsFromString } from "node:v8";
import { causeOf, UsageError } from "@slipway/core";
import yauzl from "yauzl";
import yazl from "yazl";
import { contentHash, sha256Of } from "./checksums.ts";

export interface Digests {
  size: number;
  sha256: string;
  /** In base64, for Content-MD5. */
  md5: string;
}

export interface Entry {
  name: string;
  /** Absent if the zip was not made with Unix modes. */
  mode?: number;
  sha256: string;
}

/** Level 9 takes seven times as long, for 4% in size. */
const compressionLevel = 4;
const unixHost = 3;

/** One executable at the top level, and nothing in the bytes but its name and content. */
export async function writeZip(binary: string, name: string, file: string): Promise<void> {
  const zip = new yazl.ZipFile();
  // A zip's own timestamps are local time, so this one reads the same in every zone.
  zip.addFile(binary, name, {
    mode: 0o100755,
    mtime: new Date(1980, 0, 1, 12),
    forceDosTimestamp: true,
    compressionLevel,
  });
  zip.end();
  const output = createWriteStream(file);
  zip.on("error", (error: Error) => output.destroy(error));
  await pipeline(zip.outputStream, output);
}

export async function digestsOf(file: string): Promise<Digests> {
  // Streamed buffers are freed only when the young heap fills, and left to grow, that holds some 50 MB more of them.
  setFlagsFromString("--semi-space-growth-factor=1");
  const [sha256, md5] = [createHash("sha256"), createHash("md5")];
  let size = 0;
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
    sha256.update(chunk);
    md5.update(chunk);
    size += chunk.length;
  }
  return { size, sha256: sha256.digest("hex"), md5: md5.digest("base64") };
}

export async function entriesOf(file: string): Promise<Entry[]> {
  try {
    const zip = await yauzl.openPromise(file);
    const entries: Entry[] = [];
    for await (const entry of zip.eachEntry()) {
      const mode = entry.versionMadeBy >> 8 === unixHost ? entry.externalFileAttributes >>> 16 : undefined;
      entries.push({ name: entry.fileName, mode, sha256: await sha256Of(await zip.openReadStreamPromise(entry)) });
    }
    return entries;
  } catch (error) {
    throw new UsageError({ message: `This is not a zip that can be read: ${causeOf(error)}`, file });
  }
}

export function hashOfEntries(entries: Entry[]): string {
  return contentHash(new Map(entries.map(({ name, sha256 }) => [name, sha256])));
}

/** Why a client could not run the provider from this zip, if it could not. */
export function faultOf(entries: Entry[], program: string, os: string): string | undefined {
  const isProvider = (name: string): boolean =>
    name === program || name.startsWith(`${program}_`) || name.startsWith(`${program}.`);
  const binary = entries.find(({ name }) => isProvider(name) && !name.includes("/"));
  if (!binary) {
    const nested = entries.find(({ name }) => isProvider(name.replace(/.*\//, "")));
    return nested
      ? `The binary is in a subfolder (${nested.name}); clients look only at the top level.`
      : `The zip holds no binary named ${program}.`;
  }
  if (os !== "windows" && ((binary.mode ?? 0) & 0o100) === 0)
    return `${binary.name} is not executable in the zip; it needs mode 0755.`;
  const folder = entries.find(({ name }) => name.endsWith("/"));
  return (
    folder &&
    `The zip has a directory entry (${folder.name}), which makes lock file hashes differ between install methods. zip -D writes none.`
  );
}

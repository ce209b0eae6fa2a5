// A folder of built files.
import { copyFile, mkdir, readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Address, programName } from "../names.ts";

/** The copy appears completely or not at all, also across file systems and over a binary that is running. */
export async function copyAtomically(source: string, folder: string, name: string): Promise<string> {
  const partial = join(folder, `.${name}.${process.pid}`);
  try {
    await copyFile(source, partial);
    await rename(partial, join(folder, name));
  } finally {
    await rm(partial, { force: true });
  }
  return join(folder, name);
}

/** Removes this provider's files, except `kept`. The files of a provider whose name only starts the same stay. */
export async function removeOthers(folder: string, address: Address, kept: string[], pattern: RegExp): Promise<void> {
  const program = programName(address);
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (
      !entry.isDirectory() &&
      entry.name.startsWith(program) &&
      pattern.test(entry.name.slice(program.length)) &&
      !kept.includes(path)
    )
      await rm(path);
  }
}

/** Copies the zips and their manifests. Returns the copies. */
export async function copyZips(from: string, to: string, address: Address): Promise<string[]> {
  const isOurs = (name: string): boolean =>
    name.startsWith(`${programName(address)}_`) && /(\.zip|_manifest\.json)$/.test(name);
  const names = (await readdir(from)).filter(isOurs);
  await mkdir(to, { recursive: true });
  return Promise.all(names.map((name) => copyAtomically(join(from, name), to, name)));
}

import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join, relative } from "node:path";

export const root = join(import.meta.dirname, "../..");

/** The files below `folder`, by their paths from `base`. */
export async function readTree(base: string, folder: string): Promise<Map<string, string>> {
  const entries = existsSync(join(base, folder))
    ? await readdir(join(base, folder), { recursive: true, withFileTypes: true })
    : [];
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return new Map(
    await Promise.all(files.map(async (file) => [relative(base, file), await readFile(file, "utf8")] as const)),
  );
}

export function failIfDifferent(actual: Map<string, string>, wanted: Map<string, string>, remedy: string): void {
  const stale = [...new Set([...actual.keys(), ...wanted.keys()])].filter(
    (path) => actual.get(path) !== wanted.get(path),
  );
  if (stale.length === 0) return;
  console.error(`Out of date: ${stale.join(", ")}\nRun: ${remedy}`);
  process.exitCode = 1;
}

import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { gather, kindOfPath, UsageError } from "@slipway/core";

export const isConfiguration = (name: string): boolean => /^[^.].*\.(tf|tofu)(\.json)?$/.test(name);

const holdsConfiguration = async (folder: string): Promise<boolean> => (await readdir(folder)).some(isConfiguration);

/** A folder with .tf files is an example. One without stands for its subfolders that are. */
export async function findExamples(paths: string[]): Promise<string[]> {
  const examplesAt = async (path: string): Promise<string[]> => {
    // `examples/*` also matches a README.
    if (kindOfPath(path) !== "folder")
      return isConfiguration(path.slice(dirname(path).length + 1)) ? [dirname(path)] : [];
    if (await holdsConfiguration(path)) return [path];
    const children = (await readdir(path))
      .sort()
      .filter((name) => !/^(\.|modules$)/.test(name))
      .map((name) => join(path, name));
    const found = await Promise.all(
      children.map(async (child) =>
        kindOfPath(child) === "folder" && (await holdsConfiguration(child)) ? [child] : [],
      ),
    );
    return paths.length > 1 && path.endsWith("modules") ? [] : found.flat();
  };
  const examples = [...new Set((await gather(paths.map(examplesAt))).flat())];
  if (examples.length === 0)
    throw new UsageError(`examples: There is no .tf file in ${paths.join(", ")}, or one folder below.`);
  return examples;
}

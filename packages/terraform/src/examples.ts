import { readdir, realpath } from "node:fs/promises";
import { basename, dirname, join, relative, sep } from "node:path";
import { gather, glob, kindOfPath, listed, UsageError } from "@slipway/core";
import type { Folder } from "./bump.ts";
import { readLockFile } from "./lock-file.ts";
import { type Configuration, type Dialect, isConfiguration, readConfiguration, requiredAddresses } from "./modules.ts";

export interface Example extends Configuration {
  /** Its path from the working directory. */
  name: string;
}

const holdsConfiguration = async (folder: string): Promise<boolean> => (await readdir(folder)).some(isConfiguration);

/** A folder with .tf files is an example. One without stands for its subfolders that are. */
async function foldersAt(path: string): Promise<string[]> {
  // `examples/*` also matches a README.
  if (kindOfPath(path) !== "folder") return isConfiguration(basename(path)) ? [dirname(path)] : [];
  if (await holdsConfiguration(path)) return [path];
  const children = (await readdir(path))
    .sort()
    .filter((name) => !/^(\.|modules$)/.test(name))
    .map((name) => join(path, name))
    .filter((child) => kindOfPath(child) === "folder");
  const holds = await Promise.all(children.map(holdsConfiguration));
  return children.filter((_, index) => holds[index]);
}

export async function readExamples(directory: string, paths: string[], dialect: Dialect): Promise<Example[]> {
  const roots = paths.filter((path) => paths.length === 1 || basename(path) !== "modules");
  const read = async (folder: string): Promise<Example> => ({
    name: relative(directory, folder).replaceAll(sep, "/") || ".",
    ...(await readConfiguration(folder, dialect)),
  });
  const found = await gather((await gather(roots.map(foldersAt))).flat().map(read));
  // A folder that another calls is a module, and one that two paths lead to has one state.
  const called = new Set(found.flatMap(({ modules }) => modules.slice(1).map(({ folder }) => folder)));
  const examples = found.filter(
    ({ root }, index) =>
      !called.has(root.folder) && found.findIndex((one) => one.root.folder === root.folder) === index,
  );
  if (examples.length === 0)
    throw new UsageError(`examples: There is no .tf file in ${listed(paths, "or")}, or one folder below.`);
  return examples;
}

/** Every folder with a configuration, at any depth, and its lock file. */
export async function readAllFolders(paths: string[]): Promise<Folder[]> {
  const filesAt = async (cwd: string): Promise<string[]> =>
    kindOfPath(cwd) === "folder"
      ? glob("**/*.{tf,tofu}{,.json}", { cwd, absolute: true, ignore: "**/node_modules" })
      : [cwd].filter((file) => isConfiguration(basename(file)));
  const files = (await Promise.all(paths.map(filesAt))).flat().sort();
  const folders = [...new Set(await Promise.all(files.map((file) => realpath(dirname(file)))))];
  if (folders.length === 0) throw new UsageError(`examples: There is no .tf file in ${listed(paths, "or")}.`);
  return gather(
    folders.map(async (folder) => {
      const [configuration, lockFile] = [await readConfiguration(folder), await readLockFile(folder)];
      const sources = [...configuration.modules.flatMap(({ sources }) => sources), ...(lockFile ? [lockFile] : [])];
      const problems = sources.flatMap(({ file, damagedAt: line }) =>
        line
          ? [
              {
                message: "This cannot be parsed, so it cannot be changed safely.",
                fix: "terraform validate names the mistake.",
                file,
                line,
              },
            ]
          : [],
      );
      if (problems.length > 0) throw new UsageError(problems);
      return { configuration, lockFile };
    }),
  );
}

export function addressesIn(configurations: Configuration[], dialect?: Dialect): string[] {
  const all = configurations.flatMap(({ modules }) => modules.flatMap((module) => requiredAddresses(module, dialect)));
  return [...new Set(all)].sort();
}

export function notRequired(address: string, required: string[]): UsageError {
  return new UsageError({
    message: `No example requires ${address}. They require ${listed(required) || "no provider"}.`,
    fix: "Make provider and the source in required_providers the same.",
  });
}

/** Otherwise the examples would pass without ever running the provider. */
export function requireProvider(configurations: Configuration[], address: string, dialect?: Dialect): void {
  const required = addressesIn(
    configurations,
    dialect ?? (address.startsWith("registry.opentofu.org/") ? "tofu" : "terraform"),
  );
  if (!required.includes(address) && !configurations.some(({ isPartial }) => isPartial))
    throw notRequired(address, required);
}

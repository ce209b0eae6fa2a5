import { copyFile, mkdir, mkdtemp, readFile, stat, symlink, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Context, glob, goFilesIn, kindOfPath, readLocalModules } from "@slipway/core";
import { type ControllerGen, runControllerGen } from "./controller-gen.ts";

/**
 * The `applyconfiguration` generator ignores output rules, and writes next to its packages. So it runs in a copy of
 * their modules, with the same relative paths. Returns the real path and the text of each file that it wrote.
 */
export async function generateInCopy(
  context: Context,
  tool: ControllerGen,
  args: string[],
  packages: string[],
): Promise<[string, string][]> {
  const copy = await mkdtemp(join(context.scratch, "copy-"));
  const found = await Promise.all(
    [context.directory, ...packages].map((folder) => readLocalModules(folder, context.env)),
  );
  const workspace = found[0]?.workspace;
  const modules = new Set(found.flatMap(({ own, members, replacements }) => [own ?? [], members, replacements].flat()));
  const roots = [...new Set([...modules, ...found.flatMap((one) => (one.workspace ? dirname(one.workspace) : []))])];
  const files = [
    ...(await Promise.all([...modules].map(goFilesIn))).flat(),
    ...roots.flatMap((root) => ["go.mod", "go.sum", "go.work", "go.work.sum"].map((name) => join(root, name))),
    ...(workspace ? [workspace] : []),
  ];
  for (const file of new Set(files.filter((path) => kindOfPath(path)))) {
    await mkdir(dirname(join(copy, file)), { recursive: true });
    await copyFile(file, join(copy, file));
    // With all times set to 0, a later time shows that the generator wrote the file.
    await utimes(join(copy, file), 0, 0);
  }
  for (const vendor of roots.map((root) => join(root, "vendor")).filter((path) => kindOfPath(path)))
    await symlink(vendor, join(copy, vendor));

  const directory = join(copy, context.directory);
  await mkdir(directory, { recursive: true });
  const env = { ...context.env, GOWORK: workspace ? join(copy, workspace) : context.env.GOWORK };
  const paths = packages.map((folder) => `paths=${JSON.stringify(join(copy, folder))}`);
  await runControllerGen({ ...context, directory, env }, tool, [...args, ...paths]);

  const written: [string, string][] = [];
  for (const file of await glob("**/*.go", { cwd: copy, dot: true, followSymbolicLinks: false })) {
    const path = join(copy, file);
    if ((await stat(path)).mtimeMs > 0) written.push([`/${file}`, await readFile(path, "utf8")]);
  }
  return written;
}

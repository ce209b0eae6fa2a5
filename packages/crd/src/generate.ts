import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { ask, type Context, findGo, kindOfPath, liftGoErrors, run } from "@slipway/core";
import { type ControllerGen, versionAnnotation } from "./controller-gen.ts";

export interface Generation {
  tool: ControllerGen;
  /** Folders of API types, with their subfolders. */
  api: string[];
  crdFolder: string;
  header?: string;
  /** More of controller-gen's own arguments. */
  options: string[];
}

/** A generated file that differs from the tree's. `wanted` is absent if it should go. */
export interface Drift {
  file: string;
  current?: string;
  wanted?: string;
}

const deepCopyFile = "zz_generated.deepcopy.go";

/** Generates into scratch, so that the tree is untouched by a check and by a failure. */
export async function findDrift(context: Context, generation: Generation): Promise<Drift[]> {
  const { tool, api, crdFolder, header, options } = generation;
  const { directory } = context;
  const pattern = (folder: string, suffix = ""): string => `./${relative(directory, folder)}${suffix}`;
  const paths = (patterns: string[]): string[] => patterns.map((one) => `paths=${JSON.stringify(one)}`);
  const trees = api.map((folder) => pattern(folder, "/..."));
  const packages = (
    await ask(context, { program: await findGo(context), args: ["list", "-e", "-f", "{{.Dir}}", ...trees] })
  )
    .split("\n")
    .filter(Boolean);

  const destinations: string[] = [];
  const into = (generator: string, folder: string): string =>
    `output:${generator}:dir=${JSON.stringify(join(context.scratch, String(destinations.push(folder) - 1)))}`;
  const spelling = (generator: string, usual = generator): string =>
    options.find((option) => option.split(":")[0] === generator) ?? usual;
  const object = spelling("object", header ? `object:headerFile=${JSON.stringify(header)}` : "object");

  // Every package's deepcopy file has the same name, so each needs a run and a folder of its own.
  const objectRuns = packages.map((folder) => [object, into("object", folder), ...paths([pattern(folder)])]);
  const crdRun = [spelling("crd"), into("crd", crdFolder)];
  const runs =
    objectRuns.length === 1 ? [[...crdRun, ...objectRuns.flat()]] : [[...crdRun, ...paths(trees)], ...objectRuns];
  const others = options.filter((option) => !/^(crd|object|output)(:|$)|^paths=/.test(option));
  if (others.length > 0) {
    const folderOf = (name: string): string =>
      options.map((option) => new RegExp(`^output:${name}:.*?="?(.*?)"?$`).exec(option)?.[1]).find(Boolean) ??
      `config/${name}`;
    const outputs = others
      .map((option) => option.replace(/:.*/, ""))
      .map((name) => into(name, resolve(directory, folderOf(name))));
    const given = options.filter((option) => option.startsWith("paths="));
    // RBAC and webhook markers sit with the controllers, outside the API folders.
    runs.push([...others, ...outputs, ...(given.length > 0 ? given : paths(["./..."]))]);
  }
  for (const args of runs) {
    await run(context, { program: tool.program, args: [...tool.args, ...args], onLine: relevantLines(context) }).catch(
      liftGoErrors(directory),
    );
  }

  const wanted = new Map<string, string | undefined>();
  for (const [index, destination] of destinations.entries()) {
    for (const [name, text] of await filesIn(join(context.scratch, String(index))))
      wanted.set(join(destination, name), text);
  }
  for (const file of await leftOvers(context, crdFolder, packages, wanted)) wanted.set(file, undefined);

  const drifts: Drift[] = [];
  for (const [file, text] of [...wanted].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const current = kindOfPath(file) ? plain(await readFile(file, "utf8")) : undefined;
    if (current !== (text && plain(text))) drifts.push({ file, current, wanted: text && plain(text) });
  }
  return drifts;
}

export async function writeDrift(drifts: Drift[]): Promise<void> {
  for (const { file, wanted } of drifts) {
    await mkdir(dirname(file), { recursive: true });
    await (wanted === undefined ? rm(file) : writeFile(file, wanted));
  }
}

/** A checkout on Windows has CRLF, which is no drift. */
const plain = (text: string): string => text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");

/** After an error, controller-gen prints pages of usage. */
function relevantLines({ log }: Context): (line: string) => void {
  let isUsage = false;
  return (line) => {
    isUsage ||= line.startsWith("Usage:");
    if (!isUsage) log.info(`  ${line}`);
  };
}

async function filesIn(folder: string, names = /./): Promise<[string, string][]> {
  const files = kindOfPath(folder)
    ? (await readdir(folder)).filter((name) => names.test(name) && kindOfPath(join(folder, name)) === "file")
    : [];
  return Promise.all(files.map(async (name) => [name, await readFile(join(folder, name), "utf8")]));
}

/** What controller-gen once made for types that are gone. A CRD of another project's domain is not among them. */
async function leftOvers(
  context: Context,
  crdFolder: string,
  packages: string[],
  generated: Map<string, unknown>,
): Promise<string[]> {
  const sources = (await Promise.all(packages.map((folder) => filesIn(folder, /\.go$/)))).flat();
  const groups = sources.flatMap(([, text]) => /^\s*\/\/\s*\+groupName=(\S+)/m.exec(text)?.[1] ?? []);
  const domainOf = (group: string): string => group.replace(/^[^.]+\.(?=.+\.)/, "");
  const stale: string[] = [];
  for (const [name, text] of await filesIn(crdFolder, /_.*\.yaml$/)) {
    const file = join(crdFolder, name);
    if (generated.has(file) || !versionAnnotation.test(text)) continue;
    if (groups.map(domainOf).includes(domainOf(name.replace(/_.*/, "")))) stale.push(file);
    else
      context.log.warn(
        `${relative(context.directory, file)} was made by controller-gen, but not from these API types. It is left as it is.`,
      );
  }
  for (const file of packages.map((folder) => join(folder, deepCopyFile))) {
    if (
      !generated.has(file) &&
      kindOfPath(file) &&
      (await readFile(file, "utf8")).includes("generated by controller-gen")
    )
      stale.push(file);
  }
  return stale;
}

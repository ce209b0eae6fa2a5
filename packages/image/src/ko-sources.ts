import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, dirname, extname, join, relative, resolve } from "node:path";
import { ask, CommandFailure, type Context, Failure, glob, isWithin, kindOfPath } from "@slipway/core";
import { parseDockerignore } from "./dockerignore.ts";
import { isFolder, joinInputFiles, observeFiles, type Scope, type SeenFile } from "./input-files.ts";
import { type KoBuildSpec, findKoSettingsFiles, readKoSettings } from "./ko-settings.ts";
import { nameOfPart } from "./parts.ts";
import type { Part, BuildInputs } from "./build-spec.ts";
import { describeFiles, readFolder, readIgnoreRules } from "./sources.ts";

export interface KoSources extends Omit<BuildInputs, "build"> {
  /** What can change the image. The hash also has the context's other files, which other steps may write meanwhile. */
  effective: Part[];
  /** The files of `effective`, and the folders in which a new file would be compiled. */
  watched: SeenFile[];
}

const fileLists = "GoFiles IgnoredGoFiles CgoFiles CFiles CXXFiles HFiles SFiles SysoFiles EmbedFiles".split(" ");
const listTemplate = [
  "{{if not .Standard}}{{$folder := .Dir}}",
  ...fileLists.map((list) => `{{range .${list}}}{{$folder}}/{{println .}}{{end}}`),
  '{{with .Module}}{{println .GoMod}}{{end}}{{if not .DepOnly}}{{println (print .Dir "/kodata")}}{{end}}{{end}}',
].join("");

const isModuleFile = (file: string): boolean => /^go\.(mod|sum|work)$/.test(basename(file));
const isSource = (file: string): boolean => /(?<!_test)\.(go|[chs]|cc|cpp|cxx|syso|pgo)$/i.test(file);

/** ko knows nothing of .dockerignore, so what it compiles counts even if that file leaves it out. */
export async function readKoSources(context: Context, go: string, spec: KoBuildSpec): Promise<KoSources> {
  const { compiled, data } = await listCompiled(context, go, spec).catch((error: unknown) => {
    if (!(error instanceof CommandFailure)) throw error;
    throw new Failure({
      message: `Go cannot read the package ${spec.koPackage} in ${spec.context}.`,
      evidence: error.lines.join("\n"),
      fix: "Set `context` to the module's folder, and `ko-package` to its main package.",
    });
  });
  const ignoreFile = join(spec.context, ".dockerignore");
  const folders = [...compiled.filter((file) => !isModuleFile(file)).map((file) => dirname(file)), ...data];
  const [ignoring, read, around] = await Promise.all([
    observeFiles([ignoreFile]),
    observeFiles([...compiled, ...findKoSettingsFiles(context, spec)]),
    observeFiles(folders),
  ]);
  const listed = await readFolder(spec.context, [...(await readIgnoreRules(ignoreFile)), ...parseDockerignore(".git")]);
  const files = await describeFiles(
    spec.context,
    compiled.map((file) => relative(spec.context, file)),
  );
  const { readsTreeState, ...settings } = await readKoSettings(context, go, spec);

  // With other build tags or for another architecture, Go compiles packages that it did not list here.
  const otherModules = listed.files
    .map(([path = ""]) => path)
    .filter((path) => path.endsWith("/go.mod") && !files.some(([used]) => used === path));
  const mayBeCompiled = (path: string): boolean =>
    isSource(path) &&
    !/(^|\/)([._]|testdata\/)/.test(path) &&
    !otherModules.some((module) => path.startsWith(`${dirname(module)}/`));
  const rows = [...listed.files.filter(([path = ""]) => mayBeCompiled(path)), ...files];
  const others = listed.seen.filter(
    ({ file, mode }) => !isFolder(mode) && (readsTreeState || mayBeCompiled(relative(spec.context, file))),
  );
  const deletions = await scopeOfCompiled(spec.context, compiled, data);
  return {
    ...settings,
    ...joinInputFiles([ignoring, listed, read, { seen: [], scopes: [deletions] }]),
    files: [...listed.files, ...files],
    effective: [...settings.settings, ...rows.map(([path = "", , content = ""]): Part => [`file/${path}`, content])],
    watched: [...read.seen, ...around.seen, ...others],
  };
}

/** The names of the inputs that changed in a way that changes the image. */
export function findChangedInputs(before: KoSources, after: KoSources): string[] {
  const [old, now] = [new Map(before.effective), new Map(after.effective)];
  return [...new Set([...old.keys(), ...now.keys()])].filter((name) => old.get(name) !== now.get(name)).map(nameOfPart);
}

/** Modules in Go's cache are left out: go.mod and go.sum pin them. `data` is where kodata is, or would be. */
async function listCompiled(
  context: Context,
  program: string,
  spec: KoBuildSpec,
): Promise<{ compiled: string[]; data: string[] }> {
  const command = { program, directory: spec.context, env: { ...spec.buildArgs, GOOS: "linux" } };
  const [cache = "", workspace = ""] = (
    await ask(context, { ...command, args: ["env", "GOMODCACHE", "GOWORK"] })
  ).split("\n");
  const args = ["list", "-e", "-deps", "-buildvcs=false", "-f", listTemplate, spec.koPackage];
  const paths = [...new Set((await ask(context, { ...command, args })).split("\n"))].filter(
    (path) => !path.startsWith(`${cache}/`),
  );
  const sums = paths.filter((path) => path.endsWith("/go.mod")).map((path) => path.replace(/mod$/, "sum"));
  const inData = paths
    .filter((path) => kindOfPath(path) === "folder")
    .map((cwd) => glob("**", { cwd, dot: true, absolute: true }));
  const all = [...paths, ...sums, workspace, ...(await Promise.all(inData)).flat()];
  return {
    compiled: all.filter((path) => kindOfPath(path) === "file").map((path) => resolve(path)),
    data: paths.filter((path) => path.endsWith("/kodata")),
  };
}

/** Go does not list a file that was deleted, so its place must tell whether it was compiled. */
async function scopeOfCompiled(context: string, compiled: string[], data: string[]): Promise<Scope> {
  const files = compiled.filter((file) => !isModuleFile(file));
  const kindOf = (file: string): string => join(dirname(file), `*${extname(file)}`);
  const kinds = new Set(files.map(kindOf));
  const packages = new Set(files.filter(isSource).map((file) => dirname(file)));
  const embedded = new Set(files.map((file) => dirname(file)).filter((folder) => !packages.has(folder)));
  const whole = [...data, ...embedded];
  const wouldBeRead = (file: string): boolean =>
    (kinds.has(kindOf(file)) && !file.endsWith("_test.go")) || whole.some((folder) => isWithin(folder, file));
  return { root: await realpath(context), covers: (file) => wouldBeRead(file) && !existsSync(file) };
}

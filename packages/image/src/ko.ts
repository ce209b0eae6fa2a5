import { randomUUID } from "node:crypto";
import { mkdir, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import {
  ask,
  CommandFailure,
  type Context,
  currentCommit,
  Failure,
  findGo,
  findTool,
  gather,
  glob,
  kindOfPath,
  readText,
  run,
} from "@slipway/core";
import { csvField } from "./dockerfile.ts";
import { parseDockerignore, type Rule } from "./dockerignore.ts";
import { type LocalImage, readLayout } from "./layout.ts";
import type { Builder, Job, Recipe, Sources } from "./recipe.ts";
import { describePaths, listContext, readIgnoreRules } from "./sources.ts";

type KoRecipe = Recipe & { koPackage: string };

const fileLists = "GoFiles IgnoredGoFiles CgoFiles CFiles CXXFiles HFiles SFiles SysoFiles EmbedFiles".split(" ");
const listTemplate = [
  "{{if not .Standard}}{{$folder := .Dir}}",
  ...fileLists.map((list) => `{{range .${list}}}{{$folder}}/{{println .}}{{end}}`),
  '{{with .Module}}{{println .GoMod}}{{end}}{{if not .DepOnly}}{{println (print .Dir "/kodata")}}{{end}}{{end}}',
].join("");

const settingVariables =
  /^(KO_DEFAULT\w+|GOFLAGS|GOEXPERIMENT|GOFIPS140|GOAMD64|GOARM(64)?|CGO_ENABLED|(KO_DATA|SOURCE)_DATE_EPOCH)$/;

export async function findKo(context: Context, given: Recipe): Promise<Builder> {
  const ko = findTool("ko", context, "Install ko; in a workflow, add ko-build/setup-ko before this step.");
  const [go, rules] = [findGo(context), readIgnoreRules(join(given.context, ".dockerignore"))];
  await gather<unknown>([ko, go, rules]);
  const usual = kindOfPath(join(given.context, "cmd/main.go")) ? "./cmd" : ".";
  const recipe = { ...given, koPackage: given.koPackage ?? usual };
  return {
    recipe,
    sources: async () => koSources(context, await go, recipe, await rules),
    build: async (job) => build(context, await ko, recipe, job),
  };
}

async function build(context: Context, program: string, recipe: KoRecipe, job: Job): Promise<LocalImage> {
  const layout = join(job.folder, "layout");
  // ko reads the layout's path as an image's name too, so it must have no capitals, which temporary folders do.
  const link = join(/^[a-z\d_./-]+$/.test(tmpdir()) ? tmpdir() : "/tmp", `slipway-${randomUUID()}`);
  await mkdir(layout);
  await symlink(layout, link);
  try {
    // It also wants a repository's name when it pushes nothing.
    const env = { ...recipe.buildArgs, ...job.env, KO_DOCKER_REPO: "slipway.invalid/image" };
    await run(context, { program, args: koArguments(recipe, job, link), directory: recipe.context, env });
  } finally {
    await rm(link, { force: true });
  }
  return readLayout(layout);
}

function koArguments({ platforms, koPackage }: KoRecipe, { labels }: Job, layout: string): string[] {
  return [
    ["build", "--bare", "--push=false", "--sbom=none", `--oci-layout-path=${layout}`],
    platforms.map((platform) => `--platform=${platform}`),
    Object.entries(labels).map(([name, value]) => `--image-label=${csvField(`${name}=${value}`)}`),
    koPackage,
  ].flat();
}

/** ko knows nothing of .dockerignore, so what it compiles counts even if that file leaves it out. */
async function koSources(context: Context, go: string, recipe: KoRecipe, rules: Rule[]): Promise<Sources> {
  const listed = await listContext(recipe.context, [...rules, ...parseDockerignore(".git")]);
  const found = await compiledFiles(context, go, recipe).catch((error: unknown) => {
    if (!(error instanceof CommandFailure)) throw error;
    throw new Failure({
      message: `Go cannot read the package ${recipe.koPackage} in ${recipe.context}.`,
      evidence: error.lines.join("\n"),
      fix: "Set context to the module's folder, and ko-package to its main package.",
    });
  });
  const compiled = found.map((file) => relative(recipe.context, file));
  return {
    files: [
      ...(await describePaths(recipe.context, listed)),
      ...(await describePaths(recipe.context, compiled, "follow")),
    ],
    instructions: JSON.stringify([recipe.koPackage, await koSettings(context, recipe)]),
  };
}

/** Modules in Go's cache are left out: go.mod and go.sum pin them. */
async function compiledFiles(context: Context, program: string, recipe: KoRecipe): Promise<string[]> {
  const command = { program, directory: recipe.context, env: { ...recipe.buildArgs, GOOS: "linux" } };
  const [cache = "", workspace = ""] = (
    await ask(context, { ...command, args: ["env", "GOMODCACHE", "GOWORK"] })
  ).split("\n");
  const args = ["list", "-e", "-deps", "-buildvcs=false", "-f", listTemplate, recipe.koPackage];
  const paths = [...new Set((await ask(context, { ...command, args })).split("\n"))].filter(
    (path) => !path.startsWith(`${cache}/`),
  );
  const sums = paths.filter((path) => path.endsWith("/go.mod")).map((path) => path.replace(/mod$/, "sum"));
  const data = paths
    .filter((path) => kindOfPath(path) === "folder")
    .map((cwd) => glob("**", { cwd, dot: true, absolute: true }));
  return [...paths, ...sums, workspace, ...(await Promise.all(data)).flat()].filter(
    (path) => kindOfPath(path) === "file",
  );
}

/** .ko.yaml, and all that it or ko takes from outside it. */
async function koSettings(context: Context, recipe: Recipe): Promise<unknown> {
  const env = { ...context.env, ...recipe.buildArgs };
  const place = resolve(recipe.context, env.KO_CONFIG_PATH ?? "");
  const file = [place, join(place, ".ko.yaml"), join(place, ".ko.yml")].find((path) => kindOfPath(path) === "file");
  const text = file ? await readText(file) : "";
  const names = Object.keys(env).filter((name) => settingVariables.test(name) || text.includes(`.Env.${name}`));
  const commit = text.includes(".Git.") ? await currentCommit(context) : undefined;
  return [text, names.sort().map((name) => [name, env[name]]), commit];
}

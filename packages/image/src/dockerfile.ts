import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { kindOfPath, quoted, UsageError } from "@slipway/core";
import type { Rule } from "./dockerignore.ts";
import { describeNamedContext } from "./named-contexts.ts";
import type { Job, Recipe, Sources } from "./recipe.ts";
import { describePaths, listContext, readIgnoreRules } from "./sources.ts";

/** What docker and buildah have in common. */
export interface Dockerfile {
  file: string;
  rules: Rule[];
}

const goArchitectures: Record<string, string> = { x64: "amd64", ia32: "386", ppc64: "ppc64le" };

export const nativePlatform = `linux/${goArchitectures[process.arch] ?? process.arch}`;

export function dockerfileIn(context: string): string | undefined {
  const usual = ["Dockerfile", "dockerfile", "Containerfile"].map((name) => join(context, name));
  return usual.find((path) => kindOfPath(path) === "file");
}

export async function findDockerfile({ builder, context, dockerfile }: Recipe): Promise<Dockerfile> {
  const file = dockerfile ?? dockerfileIn(context);
  if (!file)
    throw new UsageError({
      message: `There is no Dockerfile in ${quoted(context)}.`,
      fix: "Set dockerfile or context, or set builder to ko, which needs none.",
    });
  const buildahs = builder === "buildah" ? [`${file}.containerignore`, join(context, ".containerignore")] : [];
  return { file, rules: await readIgnoreRules(`${file}.dockerignore`, ...buildahs, join(context, ".dockerignore")) };
}

export async function dockerfileSources(recipe: Recipe, { file, rules }: Dockerfile): Promise<Sources> {
  const { builder, context, namedContexts } = recipe;
  return {
    files: await describePaths(context, await listContext(context, rules)),
    instructions: await readFile(file, "base64"),
    named: await Promise.all(namedContexts.map((one) => describeNamedContext(one, builder))),
  };
}

/** One field of a flag that its program reads as CSV. */
export function csvField(text: string): string {
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The flags that both spell alike. */
export function dockerfileFlags(recipe: Recipe, { file }: Dockerfile, job: Job): string[] {
  return [
    `--file=${file}`,
    recipe.target ? `--target=${recipe.target}` : [],
    recipe.namedContexts.map(({ name, source }) => `--build-context=${name}=${source}`),
    Object.entries(recipe.buildArgs).map(([name, value]) => `--build-arg=${name}=${value}`),
    Object.entries(job.labels).map(([name, value]) => `--label=${name}=${value}`),
    Object.entries(job.secretFiles).map(([id, path]) => `--secret=id=${id},src=${path}`),
    recipe.cacheFrom.map((cache) => `--cache-from=${cache}`),
    job.exportCache ? recipe.cacheTo.map((cache) => `--cache-to=${cache}`) : [],
    // Without it, a builder keeps the base image that it has, and a rebuild would change nothing.
    job.pull ? (recipe.builder === "buildah" ? "--pull=always" : "--pull") : [],
  ].flat();
}

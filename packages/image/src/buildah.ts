import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Context, findTool, gather, run } from "@slipway/core";
import { type Dockerfile, dockerfileFlags, dockerfileSources, findDockerfile, nativePlatform } from "./dockerfile.ts";
import { throughStore } from "./image-store.ts";
import { buildEachPlatform, type LocalImage, readLayout } from "./layout.ts";
import type { Builder, Job, Recipe } from "./recipe.ts";

export async function findBuildah(context: Context, given: Recipe): Promise<Builder> {
  const [reading, finding] = [findDockerfile(given), findTool("buildah", context, "Install buildah.")];
  await gather<unknown>([reading, finding]);
  const [dockerfile, program] = [await reading, await finding];
  const recipe = { ...given, platforms: given.platforms.length > 0 ? given.platforms : [nativePlatform] };
  return {
    recipe,
    sources: () => dockerfileSources(recipe, dockerfile),
    build: (job) => build(context, program, recipe, dockerfile, job),
  };
}

async function build(
  context: Context,
  program: string,
  recipe: Recipe,
  dockerfile: Dockerfile,
  job: Job,
): Promise<LocalImage> {
  const [ignoreFile, layout] = [join(job.folder, "ignore"), join(job.folder, "layout")];
  // buildah takes a BOM or a space for part of a pattern, so it gets the rules as they were hashed.
  await writeFile(
    ignoreFile,
    dockerfile.rules.map((rule) => `${rule.exception ? "!" : ""}${rule.pattern}\n`),
  );
  const flags = [
    ...dockerfileFlags(recipe, dockerfile, job),
    `--ignorefile=${ignoreFile}`,
    // buildah uses a cache only when it keeps a layer for each instruction.
    ...(recipe.cacheFrom.length + recipe.cacheTo.length > 0 ? ["--layers"] : []),
  ];
  const buildah = { program, env: job.env };
  return buildEachPlatform(layout, recipe.platforms, async (platform) => {
    await throughStore(context, buildah, {
      build: (name) =>
        run(context, {
          ...buildah,
          args: ["build", ...flags, `--platform=${platform}`, `--tag=${name}`, recipe.context],
        }),
      save: (name) => ["push", name, `oci:${layout}`],
    });
    return (await readLayout(layout)).root;
  });
}

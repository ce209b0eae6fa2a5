import { join } from "node:path";
import { type Context, findTool, gather, run } from "@slipway/core";
import { buildEachPlatform, type LocalImage, readLayout } from "@slipway/oci";
import { dockerfileFlags, findDockerfile, nativePlatform } from "./dockerfile.ts";
import { throughStore } from "./image-store.ts";
import type { Builder, Job, Recipe } from "./recipe.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";

export async function findBuildah(context: Context, given: Recipe): Promise<Builder> {
  const [reading, finding] = [findDockerfile(given), findTool("buildah", context, "Install buildah.")];
  await gather<unknown>([reading, finding]);
  const program = await finding;
  const recipe = { ...given, platforms: given.platforms.length > 0 ? given.platforms : [nativePlatform] };
  return {
    recipe,
    read: (folder) => takeSnapshot(context, recipe, folder, (copy, job) => build(context, program, copy, job)),
  };
}

async function build(context: Context, program: string, recipe: Snapshot, job: Job): Promise<LocalImage> {
  const layout = join(job.folder, "layout");
  const flags = [
    ...dockerfileFlags(recipe, job),
    `--ignorefile=${recipe.ignoreFile}`,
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

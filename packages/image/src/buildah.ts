import { join } from "node:path";
import { type Context, findTool, gather, run } from "@slipway/core";
import { buildEachPlatform, type LocalImage, readLayout } from "@slipway/oci";
import { dockerfileFlags, findDockerfile, nativePlatform } from "./dockerfile.ts";
import { buildAndSave } from "./image-store.ts";
import type { Builder, Job, BuildSpec } from "./build-spec.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";

export async function findBuildah(context: Context, given: BuildSpec): Promise<Builder> {
  const [reading, finding] = [findDockerfile(given), findTool("buildah", context, "Install buildah.")];
  await gather<unknown>([reading, finding]);
  const program = await finding;
  const spec = { ...given, platforms: given.platforms.length > 0 ? given.platforms : [nativePlatform] };
  return {
    spec,
    read: (folder) => takeSnapshot(context, spec, folder, (copy, job) => build(context, program, copy, job)),
  };
}

async function build(context: Context, program: string, spec: Snapshot, job: Job): Promise<LocalImage> {
  const layout = join(job.folder, "layout");
  const flags = [
    ...dockerfileFlags(spec, job),
    `--ignorefile=${spec.ignoreFile}`,
    // buildah uses a cache only when it keeps a layer for each instruction.
    ...(spec.cacheFrom.length + spec.cacheTo.length > 0 ? ["--layers"] : []),
  ];
  const buildah = { program, env: job.env };
  return buildEachPlatform(layout, spec.platforms, async (platform) => {
    await buildAndSave(context, buildah, {
      build: (name) =>
        run(context, {
          ...buildah,
          args: ["build", ...flags, `--platform=${platform}`, `--tag=${name}`, spec.context],
        }),
      save: (name) => ["push", name, `oci:${layout}`],
    });
    return (await readLayout(layout)).root;
  });
}

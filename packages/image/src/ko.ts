import { randomUUID } from "node:crypto";
import { mkdtemp, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Context, Failure, findGo, findTool, gather, kindOfPath, run } from "@slipway/core";
import { type LocalImage, readLayout } from "@slipway/oci";
import { csvField } from "./dockerfile.ts";
import { touchedFiles } from "./footprint.ts";
import type { KoRecipe } from "./ko-settings.ts";
import { changedInputs, type KoSources, readKoSources } from "./ko-sources.ts";
import { fewOf, namesOfFiles } from "./naming.ts";
import type { Builder, Job, Recipe } from "./recipe.ts";
import { readIgnoreRules } from "./sources.ts";

const mostBuilds = 3;

export async function findKo(context: Context, given: Recipe): Promise<Builder> {
  const ko = findTool("ko", context, "Install ko; in a workflow, add ko-build/setup-ko before this step.");
  const [go, rules] = [findGo(context), readIgnoreRules(join(given.context, ".dockerignore"))];
  await gather<unknown>([ko, go, rules]);
  const usual = kindOfPath(join(given.context, "cmd/main.go")) ? "./cmd" : ".";
  const recipe = { ...given, koPackage: given.koPackage ?? usual };
  const read = async (): Promise<KoSources> => readKoSources(context, await go, recipe);
  return {
    recipe,
    async read() {
      const [program, sources] = [await ko, await read()];
      return {
        ...sources,
        build: (job) => buildUndisturbed(context, sources, read, () => build(context, program, recipe, job)),
      };
    },
  };
}

/**
 * ko needs the checkout itself, for git, go.work and `replace`, so it cannot be given a copy. An image counts only if
 * nothing that ko reads was touched while it ran.
 */
async function buildUndisturbed(
  context: Context,
  hashed: KoSources,
  read: () => Promise<KoSources>,
  buildOnce: () => Promise<LocalImage>,
): Promise<LocalImage> {
  const fix = "Run the step again, when no editor or other step writes to the sources.";
  let before = hashed;
  for (let builds = 1; ; builds++) {
    const image = await buildOnce();
    const after = await read();
    const changed = changedInputs(hashed, after);
    if (changed.length > 0)
      throw new Failure({
        message: `The inputs changed during the build, so nothing was pushed: ${fewOf(changed)}.`,
        fix,
      });
    const touched = await touchedFiles(before.watched);
    if (touched.length === 0) return image;
    const names = namesOfFiles(
      context,
      touched.map(({ file }) => file),
    );
    if (builds === mostBuilds)
      throw new Failure({
        message: `The inputs were changed and changed back during each of ${mostBuilds} builds, so nothing was pushed: ${names}.`,
        fix,
      });
    context.log.info(`Building again, as ko may have read a change that was undone during the build: ${names}.`);
    before = after;
  }
}

async function build(context: Context, program: string, recipe: KoRecipe, job: Job): Promise<LocalImage> {
  const layout = await mkdtemp(join(job.folder, "layout-"));
  // ko reads the layout's path as an image's name too, so it must have no capitals, which temporary folders do.
  const link = join(/^[a-z\d_./-]+$/.test(tmpdir()) ? tmpdir() : "/tmp", `slipway-${randomUUID()}`);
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

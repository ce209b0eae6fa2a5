import { type Context, gather, listed, UsageError } from "@slipway/core";
import { readDockerConfig } from "@slipway/oci";
import { findBuildah } from "./buildah.ts";
import { findBuildx } from "./buildx.ts";
import { findKo } from "./ko.ts";
import type { Builder, Recipe } from "./recipe.ts";

const finders = { docker: findBuildx, buildah: findBuildah, ko: findKo };

/** Finds the builder's programs and files. Changes nothing. */
export async function findBuilder(context: Context, recipe: Recipe): Promise<Builder> {
  const finding = finders[recipe.builder](context, recipe);
  // Every builder gets a copy of the Docker config, so a broken one is a mistake to report now.
  await gather<unknown>([finding, readDockerConfig(context.env)]);
  return finding;
}

/** An input that the builder has no use for is refused, since the image would not be the one that was asked for. */
export function refuseUnusedInputs(recipe: Recipe, hasSecrets: boolean): void {
  const dockerfiles = ["docker", "buildah"];
  const uses: [string, unknown, string[]][] = [
    ["dockerfile", recipe.dockerfile, dockerfiles],
    ["build-contexts", recipe.namedContexts.length, dockerfiles],
    [
      "An oci-layout:// context",
      recipe.namedContexts.some(({ source }) => source.startsWith("oci-layout://")),
      ["docker"],
    ],
    ["build-target", recipe.target, dockerfiles],
    ["A build secret", hasSecrets, dockerfiles],
    ["build-cache-from", recipe.cacheFrom.length, dockerfiles],
    ["build-cache-to", recipe.cacheTo.length, dockerfiles],
    ["buildx-builder", recipe.buildxBuilder, ["docker"]],
    ["ko-package", recipe.koPackage, ["ko"]],
  ];
  const problems = uses
    .filter(([, given, builders]) => given && !builders.includes(recipe.builder))
    .map(([name, , builders]) => ({
      message: `${name} is set, but the builder ${recipe.builder} has no use for it.`,
      fix: `Remove it, or set builder to ${listed(builders, "or")}.`,
    }));
  if (problems.length > 0) throw new UsageError(problems);
}

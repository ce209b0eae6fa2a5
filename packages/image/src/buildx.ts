import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ask, type Context, type Environment, findTool, liftGoErrors, run, UsageError } from "@slipway/core";
import * as z from "zod";
import { formatReference, type Repository } from "./reference.ts";

export interface Build {
  repository: Repository;
  tags: string[];
  context: string;
  dockerfile: string;
  platforms: string[];
  buildArgs: Record<string, string>;
  push: boolean;
}

export interface Docker {
  program: string;
  env: Environment;
}

export async function findBuildx(context: Context, env: Environment): Promise<Docker> {
  const program = await findTool("docker", context, "Install Docker with its buildx plugin.");
  await ask(context, { program, args: ["buildx", "version"], env }).catch(() => {
    throw new UsageError({ message: "docker has no buildx plugin.", fix: "Install docker-buildx." });
  });
  return { program, env };
}

export function buildxArguments(build: Build, metadataFile: string): string[] {
  return [
    ["buildx", "build", "--progress=plain", `--file=${build.dockerfile}`, `--metadata-file=${metadataFile}`],
    build.tags.map((tag) => `--tag=${formatReference({ repository: build.repository, tag })}`),
    build.platforms.map((platform) => `--platform=${platform}`),
    Object.entries(build.buildArgs).map(([name, value]) => `--build-arg=${name}=${value}`),
    build.push ? ["--push"] : [],
    [build.context],
  ].flat();
}

/** Returns the digest of what was pushed. */
export async function buildWithBuildx(context: Context, docker: Docker, build: Build): Promise<string | undefined> {
  const metadataFile = join(context.scratch, "metadata.json");
  await run(context, { ...docker, args: buildxArguments(build, metadataFile), credentials: ["aws", "actions"] }).catch(
    liftGoErrors(build.context),
  );
  if (!build.push) return undefined;
  return z.object({ "containerimage.digest": z.string() }).parse(JSON.parse(await readFile(metadataFile, "utf8")))[
    "containerimage.digest"
  ];
}

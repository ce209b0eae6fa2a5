import { copyFile, mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import {
  ask,
  CommandFailure,
  type Context,
  type Environment,
  Failure,
  gather,
  liftGoErrors,
  problemsOf,
  run,
  UsageError,
} from "@slipway/core";
import pLimit from "p-limit";
import { capacityFor } from "./capacity.ts";
import { adviseOnCgo, type Cgo, goEnvironment, type GoPackage } from "./cgo.ts";
import { type Address, fileNames, formatPlatform, parsePlatform, type Platform, programName } from "./names.ts";
import { formatManifest } from "./protocols.ts";
import { isZipOf, writeZip } from "./zip.ts";

export interface Build extends GoPackage {
  address: Address;
  version: string;
  ldflags?: string;
  cgo: Cgo;
}

export const defaultPlatforms = ["linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"];

/** No path, commit or build id gets into the binary, so the same source gives the same bytes. */
function goBuildArguments(
  { version, ldflags, tags }: Pick<Build, "version" | "ldflags" | "tags">,
  binary: string,
): string[] {
  const linking = ["-s -w -buildid=", `-X main.version=${version}`, ldflags?.replace(/\s*\n\s*/g, " ")]
    .filter(Boolean)
    .join(" ");
  return [
    "build",
    "-trimpath",
    "-buildvcs=false",
    `-ldflags=${linking}`,
    ...(tags.length > 0 ? [`-tags=${tags.join(",")}`] : []),
    "-o",
    binary,
    ".",
  ];
}

/** Go knows its own targets. Returns each platform once. */
export async function checkPlatforms(context: Context, go: string, platforms: Platform[]): Promise<Platform[]> {
  const distinct = [...new Map(platforms.map((one) => [formatPlatform(one), one])).values()];
  const unusual = distinct.filter((one) => !defaultPlatforms.includes(formatPlatform(one)));
  await gather(
    unusual.map((one) =>
      ask(context, {
        program: go,
        args: ["build", "-n", "unsafe"],
        env: goEnvironment(one),
        directory: context.scratch,
      }).catch((error: unknown) => {
        if (!(error instanceof CommandFailure)) throw error;
        throw new UsageError({
          message: `platforms: Go cannot build for ${formatPlatform(one)}.`,
          fix: "go tool dist list shows its targets.",
        });
      }),
    ),
  );
  return distinct;
}

export async function hostPlatform(context: Context, go: string): Promise<Platform> {
  return parsePlatform(
    (await ask(context, { program: go, args: ["env", "GOHOSTOS", "GOHOSTARCH"] })).replace(/\s+/, "/"),
  );
}

/** Compiles into scratch, and returns the binary's path. */
export async function compile(
  context: Context,
  build: Build,
  platform: Platform,
  collector: Environment = {},
): Promise<string> {
  const binary = join(
    context.scratch,
    formatPlatform(platform, "_"),
    fileNames(build.address, build.version).binary(platform),
  );
  const hasCgo = build.cgo.has(formatPlatform(platform));
  context.log.info(`Compiling for ${formatPlatform(platform)}${hasCgo ? ", with cgo" : ""}`);
  const { go: program, directory } = build;
  const env = { ...collector, ...goEnvironment(platform, build.cgo) };
  try {
    await run(context, { program, args: goBuildArguments(build, binary), directory, env }).catch(
      liftGoErrors(directory),
    );
  } catch (error) {
    const fix = hasCgo ? undefined : await adviseOnCgo(context, build, platform);
    if (fix === undefined) throw error;
    throw new Failure(problemsOf(error).map((problem, index) => (index === 0 ? { ...problem, fix } : problem)));
  }
  return binary;
}

export interface Built {
  platform: Platform;
  binary: string;
  zip: string;
  size: number;
}

/** Builds side by side. Nothing reaches `folder` unless every platform compiles. */
export async function buildZips(
  context: Context,
  build: Build,
  platforms: Platform[],
  protocols: string[],
  folder: string,
): Promise<Built[]> {
  const names = fileNames(build.address, build.version);
  const machine = { cores: availableParallelism(), freeMemory: process.availableMemory(), env: context.env };
  const { buildsAtOnce, collector } = capacityFor(platforms.length, machine);
  const limit = pLimit(buildsAtOnce);
  let failure: Promise<never> | undefined;
  const built = await gather(
    platforms.map(async (platform) => {
      // After one failure, the platforms that have not begun would only repeat it.
      const binary = await limit(
        () =>
          failure ??
          compile(context, build, platform, collector).catch(
            (error: unknown) => (failure ??= Promise.reject(error as Error)),
          ),
      );
      const isKept = await isZipOf(binary, names.binary(platform), join(folder, names.zip(platform)));
      const zip = join(isKept ? folder : context.scratch, names.zip(platform));
      if (!isKept) await writeZip(binary, names.binary(platform), zip);
      return { platform, binary, zip, size: (await stat(zip)).size };
    }),
  );

  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, names.manifest), formatManifest(protocols));
  return gather(built.map(async (one) => ({ ...one, zip: await place(one.zip, folder, names.zip(one.platform)) })));
}

/** Appears whole or not at all, also across file systems and over a binary that is running. */
async function place(source: string, folder: string, name: string): Promise<string> {
  const partial = join(folder, `.${name}.${process.pid}`);
  await copyFile(source, partial);
  await rename(partial, join(folder, name));
  return join(folder, name);
}

/** Removes this provider's files but for `kept`. Those of a provider whose name merely begins alike stay. */
export async function removeOthers(folder: string, address: Address, kept: string[], pattern: RegExp): Promise<void> {
  const program = programName(address);
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (
      !entry.isDirectory() &&
      entry.name.startsWith(program) &&
      pattern.test(entry.name.slice(program.length)) &&
      !kept.includes(path)
    )
      await rm(path);
  }
}

/** Of several binaries in a `dev_overrides` folder, Terraform runs the first by name, which is often a stale one. */
export async function installForDevelopment(
  build: Build,
  platform: Platform,
  binary: string,
  folder: string,
): Promise<void> {
  await mkdir(folder, { recursive: true });
  const installed = await place(binary, folder, fileNames(build.address, build.version).binary(platform));
  await removeOthers(folder, build.address, [installed], /^(\.exe)?$|^_(?!.*(\.zip|\.json|\.sig|SHA256SUMS)$)/);
}

export function devOverrides(source: string, folder: string): string {
  const hcl = (text: string): string => JSON.stringify(text).replace(/[$%](?=\{)/g, "$&$&");
  return `provider_installation {\n  dev_overrides {\n    ${hcl(source)} = ${hcl(folder)}\n  }\n  direct {}\n}`;
}

/** For any other package, `go build` would succeed and write an archive that is no program. */
export async function requireMainPackage(folder: string): Promise<void> {
  for (const name of (await readdir(folder)).filter((one) => one.endsWith(".go"))) {
    if (/^\uFEFF?package main\b/m.test(await readFile(join(folder, name), "utf8"))) return;
  }
  throw new UsageError({
    message: `provider-directory: There is no Go main package in ${folder}.`,
    fix: "Name the folder with the provider's main.go.",
  });
}

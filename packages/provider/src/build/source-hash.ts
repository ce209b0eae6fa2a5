// A hash of all that one platform's zip is built from, apart from the version. Go itself says which files those are.
import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join, sep } from "node:path";
import { ask, CommandFailure, type Context, jsonOf, kindOfPath } from "@slipway/core";
import pLimit from "p-limit";
import * as z from "zod";
import { type Address, formatAddress, formatPlatform, type Platform } from "../names.ts";
import { goEnvironment, type GoPackage, isCgoRequested } from "./cgo.ts";

export interface Sources extends GoPackage {
  address: Address;
  ldflags?: string;
  protocols: string[];
}

/** Raise it when Slipway itself starts to build or zip in another way. */
const recipe = 1;

// prettier-ignore
const goSettings = [
  "GOVERSION", "GOFLAGS", "GOEXPERIMENT", "GOFIPS140", "GO386", "GOAMD64", "GOARM", "GOARM64", "GOMIPS", "GOMIPS64",
  "GOPPC64", "GORISCV64", "GOWASM",
];

/** These flags make Go read files or run programs that `go list` does not show. */
const opaqueFlags =
  /(^|[\s='"])--?(overlay|toolexec|pgo|pgoprofile|extld|extldflags|linkmode|importcfg|pkgdir)\b|(^|[\s='"])@/;

const names = z.array(z.string()).default([]);
const moduleSchema = z.object({ Path: z.string(), Version: z.string().optional(), Sum: z.string().optional() });
const packageSchema = z.object({
  ImportPath: z.string(),
  Dir: z.string(),
  Standard: z.boolean().optional(),
  DefaultGODEBUG: z.string().optional(),
  Module: moduleSchema.extend({ GoVersion: z.string().optional(), Replace: moduleSchema.optional() }).optional(),
  GoFiles: names,
  SFiles: names,
  HFiles: names,
  SysoFiles: names,
  EmbedFiles: names,
});

type Package = z.infer<typeof packageSchema>;

/** Gives the hash of the files as they are at that moment, or `undefined` if it cannot be known. */
export type SourceHasher = () => Promise<string | undefined>;

const unknown: SourceHasher = () => Promise.resolve(undefined);

export async function listSources(context: Context, sources: Sources, platform: Platform): Promise<SourceHasher> {
  const { go: program, directory, tags, address, ldflags = "", protocols } = sources;
  // A C compiler and its headers are outside of what Go lists.
  if (isCgoRequested(context)) return unknown;
  const askGo = (...args: string[]): Promise<string> =>
    ask(context, { program, args, directory, env: goEnvironment(platform) });
  const fields = Object.keys(packageSchema.shape).join();
  const answers = await Promise.all([
    askGo("env", "-json", "GOMODCACHE", ...goSettings),
    askGo(
      "list",
      "-deps",
      "-buildvcs=false",
      ...(tags.length > 0 ? [`-tags=${tags.join()}`] : []),
      `-json=${fields}`,
      ".",
    ),
  ]).catch((error: unknown) => {
    // The build explains what is wrong.
    if (!(error instanceof CommandFailure)) throw error;
  });
  const { GOMODCACHE: cache, ...settings } =
    z.record(z.string(), z.string()).safeParse(jsonOf(answers?.[0] ?? "")).data ?? {};
  const { data: listed } = z
    .array(packageSchema)
    .safeParse(jsonOf(`[${answers?.[1].replace(/^\}\s*\{/gm, "},{") ?? ""}]`));
  if (!cache || !listed?.length || opaqueFlags.test(`${settings.GOFLAGS ?? ""} ${ldflags}`)) return unknown;

  const packages = listed.filter(({ Standard }) => !Standard);
  const build = {
    recipe,
    zlib: process.versions.zlib,
    address: formatAddress(address),
    ldflags,
    tags,
    protocols,
    settings,
  };
  const limit = pLimit(16);
  return async () => {
    // go.sum holds the content of a downloaded module to its version.
    const contents = await Promise.all(
      packages.map(async (one) => (one.Dir.startsWith(cache + sep) ? [] : limit(hashFiles, one))),
    ).catch(() => undefined);
    if (!contents?.every(Boolean)) return undefined;
    const described = packages.map((one, index) => ({ ...one, Dir: contents[index] }));
    return hash("sha256", JSON.stringify([formatPlatform(platform), build, described]));
  };
}

/** `undefined` if an assembly file includes a file that Go does not list. */
async function hashFiles({
  Dir,
  GoFiles,
  SFiles,
  HFiles,
  SysoFiles,
  EmbedFiles,
}: Package): Promise<string[] | undefined> {
  // Go optimises with this profile if the main package has one.
  const profile = kindOfPath(join(Dir, "default.pgo")) ? ["default.pgo"] : [];
  const hashes = [];
  for (const name of [...GoFiles, ...SFiles, ...HFiles, ...SysoFiles, ...EmbedFiles, ...profile]) {
    const bytes = await readFile(join(Dir, name));
    if (/\.[sh]$/.test(name) && /#\s*include\s*"(?!\w+\.h")/.test(bytes.toString())) return undefined;
    hashes.push(hash("sha256", bytes));
  }
  return hashes;
}

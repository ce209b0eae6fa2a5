import { mkdtemp, realpath } from "node:fs/promises";
import { join, relative } from "node:path";
import { type Context, findGo, type Values, writeCommitFiles, lenient, UsageError } from "@slipway/core";
import { type Address, buildZips, chooseCgo, detectProtocols, readRelease } from "@slipway/provider";
import { type Installation, selectFreshBuild, type Tool } from "@slipway/terraform";
import { mergeBase } from "../inputs/pipeline.ts";
import { buildTags, ldflags, providerDirectory } from "../inputs/provider.ts";

export const mergeBaseInputs = {
  mergeBase,
  providerDirectory: lenient(providerDirectory),
  ldflags,
  buildTags,
};

/** Builds the provider as it is at a git ref, for this machine. The notes about the fresh build are not touched. */
export async function buildAtRef(
  outer: Context,
  ref: string,
  inputs: Values<typeof mergeBaseInputs>,
  { tool, address, version }: { tool: Tool; address: Address; version: string },
): Promise<Installation> {
  if (!inputs.providerDirectory) throw new UsageError("`provider-directory` is not set, and was not found.");
  const folder = await mkdtemp(join(outer.scratch, "merge-base-"));
  const context = { ...outer, scratch: folder, runFolder: folder, jobFolder: folder };
  const { tree, top } = await writeCommitFiles(context, ref);
  const directory = join(tree, relative(top, await realpath(inputs.providerDirectory)));
  const source = { go: await findGo(context), directory, tags: inputs.buildTags };
  const cgo = await chooseCgo(context, source, [tool.platform]);
  const zips = join(folder, "zips");
  const build = { ...source, address, version, ldflags: inputs.ldflags, cgo };
  await buildZips(context, build, [tool.platform], await detectProtocols(directory), zips);
  return selectFreshBuild(await readRelease([zips], { address, version }), tool);
}

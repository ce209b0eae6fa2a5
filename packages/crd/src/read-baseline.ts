import { realpath } from "node:fs/promises";
import { join, relative } from "node:path";
import { ask, CommandFailure, type Context, findTool, isWithin, kindOfPath, quoted, UsageError } from "@slipway/core";
import { readManifestsIfAny } from "@slipway/kube";
import type { Baseline } from "./baseline.ts";
import { type CrdManifest, crdsAmong, readCrds } from "./read.ts";

export function readBaseline(
  context: Context,
  baseline: Exclude<Baseline, { kind: "cluster" }>,
  crdPaths: string[],
): Promise<CrdManifest[]> {
  return baseline.kind === "files" ? readCrds(context, baseline.paths) : readAtRef(context, baseline.ref, crdPaths);
}

/** Checks the commit out into scratch, through an index of its own, as kustomize may read any of its files. */
async function readAtRef(context: Context, ref: string, crdPaths: string[]): Promise<CrdManifest[]> {
  const program = await findTool("git", context, "Install git.");
  const [tree, env] = [
    join(context.scratch, "baseline/"),
    { GIT_INDEX_FILE: join(context.scratch, "baseline-index"), GIT_LFS_SKIP_SMUDGE: "1" },
  ];
  let top: string;
  try {
    top = await ask(context, { program, args: ["rev-parse", "--show-toplevel"] });
    const commit = await ask(context, {
      program,
      args: ["rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`],
    });
    await ask(context, { program, args: ["read-tree", commit], env });
    await ask(context, { program, args: ["checkout-index", "--all", `--prefix=${tree}`], env, directory: top });
  } catch (error) {
    if (!(error instanceof CommandFailure)) throw error;
    throw new UsageError({
      message: `baseline: git cannot read ${quoted(ref)}.`,
      evidence: error.lines.join("\n"),
      fix: "Fetch it. In a workflow, give actions/checkout fetch-depth: 0, and name a branch as origin/BRANCH.",
    });
  }

  const real = await Promise.all(crdPaths.map((path) => realpath(path)));
  if (!real.every((path) => isWithin(top, path)))
    throw new UsageError("baseline: crds is outside the git repository, so it has no history.");
  const earlier = real.map((path) => join(tree, relative(top, path))).filter((path) => kindOfPath(path));
  return crdsAmong(await readManifestsIfAny(context, earlier));
}

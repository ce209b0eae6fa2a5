// A pipeline builds, checks and publishes in a folder that no other run uses. At its end, the zips are copied to the
// folder where the user, or a later step, looks for them.
import { join } from "node:path";
import { causeOf, type Context, makeTemporaryFolder } from "@slipway/core";
import { type Address, copyZips, removeOthers } from "@slipway/provider";
import { ownArtifacts } from "@slipway/steps/inputs";
import type { StepRecord } from "@slipway/report";
import type { Plan } from "./plan.ts";
import { runStages } from "./run-stages.ts";
import { outputsOf } from "./stage-outputs.ts";

interface Handover {
  address: Address;
  /** The `artifacts` input. */
  folder: string;
  dryRun: boolean;
}

/** `artifacts` is the folder that has the zips afterwards. It is empty if there are none. */
export async function runWithOwnArtifacts(
  context: Context,
  plan: Plan,
  handover: Handover,
): Promise<{ records: StepRecord[]; artifacts: string }> {
  const runFolder = await makeTemporaryFolder(join(context.jobFolder, "runs"), context.log).catch(() =>
    makeTemporaryFolder(context.scratch, context.log),
  );
  try {
    const own = ownArtifacts({ ...context, runFolder: runFolder.path });
    const sources = [new Map([["artifacts", { text: own }]]), ...context.sources];
    // A build keeps a zip whose binary has not changed, which is faster, and a repeated release needs the same bytes.
    await copyZips(handover.folder, own, handover.address).catch(() => undefined);
    const records = await runStages({ ...context, runFolder: runFolder.path, sources }, plan);
    const isBuilt = Boolean(outputsOf(records, "provider-build").zipHashes);
    return { records, artifacts: isBuilt ? await handOver(context, own, handover) : "" };
  } finally {
    await runFolder.remove();
  }
}

/** A dry run's zips are kept apart, so that no later publish takes them by accident. */
async function handOver(context: Context, own: string, { address, folder, dryRun }: Handover): Promise<string> {
  const isDefault = folder === ownArtifacts(context);
  const target = isDefault && dryRun ? join(context.runFolder, "dry-run-artifacts") : folder;
  try {
    const copied = await copyZips(own, target, address);
    if (isDefault) await removeOthers(target, address, copied, /^_/);
    return target;
  } catch (error) {
    // What was shipped must still be reported.
    context.log.warn(`The zips could not be kept in ${target}: ${causeOf(error)}`);
    return "";
  }
}

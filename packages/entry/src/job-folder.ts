import { hash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Environment, Result } from "@slipway/core";

export interface StepRecord extends Result {
  step: string;
  /** `refused` is bad input: nothing was changed. */
  status: "done" | "failed" | "refused";
  seconds: number;
}

/** On a runner, a folder that ends with the job. In a terminal, one per working directory. */
export function jobFolderFor(directory: string, env: Environment): string {
  if (env.RUNNER_TEMP) return join(env.RUNNER_TEMP, "slipway");
  return join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "slipway", hash("sha256", directory).slice(0, 16));
}

/** A job may use a step twice; the runner's id for each use tells them apart. */
export async function keepRecord(jobFolder: string, record: StepRecord, env: Environment): Promise<void> {
  const use = env.GITHUB_ACTION ? `.${env.GITHUB_ACTION.replace(/[^\w-]/g, "_")}` : "";
  await mkdir(join(jobFolder, "results"), { recursive: true, mode: 0o700 });
  await writeFile(join(jobFolder, "results", `${record.step}${use}.json`), `${JSON.stringify(record, null, 2)}\n`);
}

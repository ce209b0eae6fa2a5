import { hash } from "node:crypto";
import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import {
  type Context,
  type Environment,
  kebabCase,
  type Problem,
  problemsOf,
  type Result,
  UsageError,
} from "@slipway/core";

export interface StepRecord extends Result {
  step: string;
  /** Tells two uses of a step in one job apart: the workflow's id for it, or the pipeline's. */
  id?: string;
  /** `refused` is bad input: nothing was changed. */
  status: "done" | "failed" | "refused" | "skipped";
  startedAt: number;
  seconds: number;
}

/** On a runner, a folder that ends with the job. In a terminal, one per working directory. */
export function jobFolderFor(directory: string, env: Environment): string {
  if (env.RUNNER_TEMP) return join(env.RUNNER_TEMP, "slipway");
  return join(
    env.XDG_CACHE_HOME || join(homedir(), ".cache"),
    "slipway",
    hash("sha256", realpathSync(directory)).slice(0, 16),
  );
}

export const headline = ([problem]: Problem[]): string => problem?.message.split("\n")[0] ?? "";

/** Runs the work, and turns however it ends into a record. Nothing in it is masked yet. */
export async function runAndRecord(
  context: Pick<Context, "signal">,
  name: Pick<StepRecord, "step" | "id">,
  work: () => Promise<Result>,
): Promise<StepRecord> {
  const startedAt = Date.now();
  let result: Result;
  let status: StepRecord["status"];
  try {
    result = await work();
    status = result.problems?.length ? "failed" : "done";
  } catch (error) {
    status = error instanceof UsageError ? "refused" : "failed";
    const problems = context.signal.aborted ? [{ message: "The step was cancelled." }] : problemsOf(error);
    result = {
      summary: status === "refused" ? "Bad input; nothing was changed" : headline(problems),
      outputs: {},
      problems,
    };
  }
  const outputs = Object.fromEntries(Object.entries(result.outputs).map(([key, value]) => [kebabCase(key), value]));
  return { ...name, status, startedAt, seconds: (Date.now() - startedAt) / 1000, ...result, outputs };
}

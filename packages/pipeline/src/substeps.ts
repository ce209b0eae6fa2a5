import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { type Context, type Log, prepare, type Result, silence, type Step } from "@slipway/core";
import { singleSteps } from "@slipway/steps";
import type { Earlier, Stage } from "./stages.ts";

/** Prepares a step within another, with scratch of its own and with `settings` above the user's. */
export async function prepareWithin(
  context: Context,
  step: Step,
  log: Log,
  settings: Record<string, unknown> = {},
): Promise<() => Promise<Result>> {
  const own = new Map(
    Object.entries(settings).flatMap(([name, value]) =>
      typeof value === "string" || typeof value === "boolean" ? [[name, { text: String(value) }] as const] : [],
    ),
  );
  return prepare(step, {
    ...context,
    log,
    sources: [own, ...context.sources],
    scratch: await mkdtemp(join(context.scratch, "step-")),
  });
}

async function stepOf({ step }: Stage): Promise<Step> {
  return (await singleSteps[step as keyof typeof singleSteps]()).default;
}

/** Checks a stage's inputs and tools before any stage has run. */
export async function checkStage(context: Context, stage: Stage): Promise<void> {
  const step = await stepOf(stage);
  const known = <T>(all: Record<string, T>): Record<string, T> =>
    Object.fromEntries(Object.entries(all).filter(([name]) => !stage.unchecked?.includes(name)));
  await prepareWithin(
    context,
    { ...step, inputs: known(step.inputs), needs: known(step.needs) },
    silence,
    stage.settings?.(new Map()),
  );
}

export async function runStage(context: Context, stage: Stage, log: Log, earlier: Earlier): Promise<Result> {
  return (await prepareWithin(context, await stepOf(stage), log, stage.settings?.(earlier)))();
}

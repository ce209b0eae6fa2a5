import { checkAhead, type Context, type Log, prepare, silence } from "@slipway/core";
import { keepRecords, maskRecord, nameOf, renderClosing, runAndRecord, type StepRecord } from "@slipway/report";
import { makeNestedContext } from "./nested-step.ts";
import { placeholdersOf, type Plan, stageSettings } from "./plan.ts";
import { schedule } from "./schedule.ts";
import { loadStageStep, type Stage } from "./stage-table.ts";

const redrawMs = 500;

/** Checks a stage's inputs and tools before any stage has run. */
export async function checkStage(context: Context, plan: Plan, stage: Stage): Promise<void> {
  const settings = stageSettings(plan, stage, placeholdersOf(plan));
  const nested = await makeNestedContext({ ...context, log: silence }, settings);
  await checkAhead(await loadStageStep(stage), nested, stage.writtenEarlier);
}

/** Gives a record for each stage of the plan, also for those that did not start. */
export async function runStages(context: Context, plan: Plan): Promise<StepRecord[]> {
  const finished = new Map<string, StepRecord>();
  const running = new Map<Stage, number>();

  const redraw = (): void =>
    context.log.status?.(
      [...running].map(([stage, began]) => `${nameOf(stage)} ${Math.round((Date.now() - began) / 1000)} s`).join(" · "),
    );
  const runStage = async (stage: Stage): Promise<boolean> => {
    const { id, step } = stage;
    const log = withLabel(context.log, id === step ? step : `${step}:${id}`);
    const settings = stageSettings(plan, stage, new Map([...finished].map(([key, { outputs }]) => [key, outputs])));
    running.set(stage, Date.now());
    redraw();
    const record = await runAndRecord(context, { step, id }, async () => {
      const work = await prepare(await loadStageStep(stage), await makeNestedContext({ ...context, log }, settings));
      return work();
    });
    running.delete(stage);
    finished.set(id, record);
    log.info(renderClosing(maskRecord(context.secrets, record)));
    return record.status === "done";
  };

  const timer = setInterval(redraw, redrawMs);
  try {
    await schedule(plan.stages, context.signal, runStage);
  } finally {
    clearInterval(timer);
    context.log.status?.("");
  }
  const skipped = { status: "skipped", startedAt: Date.now(), seconds: 0, summary: "", outputs: {} } as const;
  const records = plan.stages.map(({ id, step }) => finished.get(id) ?? { step, id, ...skipped });
  await keepRecords(context, records);
  return records;
}

export function withLabel(log: Log, label: string): Log {
  return {
    info: (text) => {
      log.info(text.replace(/^/gm, `[${label}] `));
    },
    warn: (text, at) => {
      log.warn(`${label}: ${text}`, at);
    },
  };
}

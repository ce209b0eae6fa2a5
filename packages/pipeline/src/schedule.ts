import type { Context, Log } from "@slipway/core";
import { keepRecords, maskRecord, nameOf, recordOf, renderClosing, type StepRecord } from "@slipway/report";
import type { Stage } from "./stages.ts";
import { runStage } from "./substeps.ts";

const redrawMs = 500;

/** Starts each stage when those before it are done. After a failure, running stages finish, and no other starts. */
export async function runStages(context: Context, stages: Stage[]): Promise<StepRecord[]> {
  const finished = new Map<string, Promise<StepRecord>>();
  const earlier = new Map<string, Record<string, unknown>>();
  const running = new Map<Stage, number>();
  let hasFailed = false;

  const redraw = (): void =>
    context.log.status?.(
      [...running].map(([stage, began]) => `${nameOf(stage)} ${Math.round((Date.now() - began) / 1000)} s`).join(" · "),
    );
  const start = async (stage: Stage): Promise<StepRecord> => {
    const { id, step } = stage;
    await Promise.all(stage.after.flatMap((one) => finished.get(one) ?? []));
    if (hasFailed || context.signal.aborted)
      return { step, id, status: "skipped", startedAt: Date.now(), seconds: 0, summary: "", outputs: {} };

    const log = labelled(context.log, id === step ? step : `${step}:${id}`);
    running.set(stage, Date.now());
    redraw();
    const record = await recordOf(context, { step, id }, () => runStage(context, stage, log, earlier));
    running.delete(stage);
    hasFailed ||= record.status !== "done";
    earlier.set(id, record.outputs);
    log.info(renderClosing(maskRecord(context.secrets, record)));
    return record;
  };

  const timer = setInterval(redraw, redrawMs);
  try {
    for (const stage of stages) finished.set(stage.id, start(stage));
    const records = await Promise.all(finished.values());
    await keepRecords(context, records);
    return records;
  } finally {
    clearInterval(timer);
    context.log.status?.("");
  }
}

function labelled(log: Log, label: string): Log {
  return {
    info: (text) => {
      log.info(text.replace(/^/gm, `[${label}] `));
    },
    warn: (text, at) => {
      log.warn(`${label}: ${text}`, at);
    },
  };
}

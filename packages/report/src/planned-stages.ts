// Compares what a job did with what `pipeline-plan` said that it would do.
import { isRecord, listed, type Problem } from "@slipway/core";
import * as z from "zod";
import type { StepRecord } from "./records.ts";

const stagesSchema = z.array(z.object({ id: z.string(), step: z.string() }));

/** A record for each planned stage that has none. A workflow of the user's own may give its steps other ids. */
export function findUnrunStages(records: StepRecord[]): StepRecord[] {
  const plan = records.findLast(({ step }) => step === "pipeline-plan");
  const stages = stagesSchema.safeParse(plan?.outputs.stages).data ?? [];
  const later = records.filter(({ startedAt, status }) => startedAt >= (plan?.startedAt ?? 0) && status !== "skipped");
  const isOf = (stage: { id: string; step: string }) => (record: StepRecord) =>
    record.step === stage.step && (record.id ?? record.step) === stage.id;
  const spare = later.filter((record) => !stages.some((stage) => isOf(stage)(record)));
  return stages.flatMap((stage): StepRecord[] => {
    if (later.some(isOf(stage))) return [];
    const other = spare.findIndex(({ step }) => step === stage.step);
    if (other < 0) return [{ ...stage, status: "skipped", startedAt: 0, seconds: 0, summary: "", outputs: {} }];
    spare.splice(other, 1);
    return [];
  });
}

/** For a job that would otherwise be green. `failed` are steps whose failure the workflow ignored. */
export function describeUnrunStages(unrun: StepRecord[], failed: StepRecord[]): Problem[] {
  const names = (records: StepRecord[]): string => listed(records.map(({ id, step }) => id ?? step));
  return [
    unrun.length > 0 && {
      message: `These stages were planned, but did not run: ${names(unrun)}.`,
      fix: "Each stage of the plan needs a step whose `if:` reads the plan. `slipway init --update` writes them.",
    },
    failed.length > 0 && {
      message: `These stages failed, but the job went on: ${names(failed)}.`,
      fix: "Remove `continue-on-error` from their steps.",
    },
  ].filter((problem) => problem !== false);
}

export const hasBreakingFindings = ({ outputs: { findings } }: StepRecord): boolean =>
  Array.isArray(findings) && findings.some((finding) => isRecord(finding) && finding.severity === "breaking");

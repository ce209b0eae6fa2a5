// Compares what a job did with what `pipeline-plan` said that it would do.
import { listed, type Problem } from "@slipway/core";
import * as z from "zod";
import type { StepRecord } from "./records.ts";
import { hasFailed } from "./report.ts";

const stagesSchema = z.array(z.object({ id: z.string(), step: z.string() }));

/** A record for each stage of the job's last plan. A stage that did not run gets a new one, which is `skipped`. */
export function matchPlannedStages(records: StepRecord[]): StepRecord[] {
  const plan = records.findLast(({ step }) => step === "pipeline-plan");
  const stages = stagesSchema.safeParse(plan?.outputs.stages).data ?? [];
  const later = records.filter(({ startedAt }) => startedAt >= (plan?.startedAt ?? 0));
  const named = stages.map(({ id, step }) => later.find((one) => one.step === step && (one.id ?? step) === id));
  // A workflow of the user's own may give its steps other ids.
  const spare = Map.groupBy(
    later.filter((record) => !named.includes(record)),
    ({ step }) => step,
  );
  const skipped = { status: "skipped", startedAt: 0, seconds: 0, summary: "", outputs: {} } as const;
  return stages.map((stage, index) => named[index] ?? spare.get(stage.step)?.shift() ?? { ...stage, ...skipped });
}

/** For a job that would otherwise be green. */
export function describeUnfinishedStages(planned: StepRecord[]): Problem[] {
  const problem = (records: StepRecord[], what: string, fix: string): Problem[] =>
    records.length > 0 ? [{ message: `${what}: ${listed(records.map(({ id, step }) => id ?? step))}.`, fix }] : [];
  return [
    ...problem(
      planned.filter(({ status }) => status === "skipped"),
      "These stages were planned, but did not run",
      "Each stage of the plan needs a step whose `if:` reads the plan. `slipway init --update` writes those steps.",
    ),
    ...problem(
      planned.filter(hasFailed),
      "These stages failed, but the job went on",
      "Remove `continue-on-error` from their steps.",
    ),
  ];
}

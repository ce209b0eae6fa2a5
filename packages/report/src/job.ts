// Turns the records of a job's steps into the rows of its report.
import { isRecord, type Problem } from "@slipway/core";
import { describeUnfinishedStages, matchPlannedStages } from "./planned-stages.ts";
import { headline, type StepRecord } from "./records.ts";
import { hasFailed, withWorkflowSteps, type WorkflowSteps } from "./report.ts";

export type JobStatus = "success" | "failure" | "cancelled";

export interface JobVerdict {
  rows: StepRecord[];
  /** Why a job that is green so far must fail. */
  problems: Problem[];
}

export function judgeJob(stored: StepRecord[], steps: WorkflowSteps, status: JobStatus | undefined): JobVerdict {
  const planned = matchPlannedStages(stored);
  const unrun = planned.filter((record) => !stored.includes(record));
  const rows = withWorkflowSteps([...stored, ...unrun], steps).flatMap(rowsOf);
  const hasFailure = rows.some(hasFailed);
  const isGreen = status ? status === "success" : !hasFailure;
  const problems = isGreen ? describeUnfinishedStages(planned) : [];
  const failure = { status: "failed", startedAt: 0, seconds: 0, outputs: {} } as const;
  if (problems.length > 0) rows.push({ ...failure, step: "report", summary: headline(problems), problems });
  if (!isGreen && !hasFailure) {
    const summary = status === "cancelled" ? "The job was cancelled" : "A step of another action failed; see the log";
    rows.push({ ...failure, step: "job", summary });
  }
  return { rows, problems };
}

function rowsOf(record: StepRecord): StepRecord[] {
  const { step, table, outputs } = record;
  // A pipeline's steps have records of their own, unless it stopped before them.
  if (step === "report" || (step === "pipeline" && table)) return [];
  if (step === "terraform-wait" && outputs.waited === false) return [];
  // The rows show its stages already.
  return [step === "pipeline-plan" ? { ...record, table: undefined } : record];
}

export function hasFailedOnBreakingChange(record: StepRecord): boolean {
  const { findings } = record.outputs;
  const isBreaking = (finding: unknown): boolean => isRecord(finding) && finding.severity === "breaking";
  // The label that accepts breaking changes does not accept a gap in coverage.
  return (
    hasFailed(record) && record.step !== "provider-coverage" && Array.isArray(findings) && findings.some(isBreaking)
  );
}

import { count, type Result, tally } from "@slipway/core";
import type { ExampleResult, Outcome } from "@slipway/terraform";

/** The log has them all. */
const changesShown = 100;

export function resultOfExamples(
  title: string,
  outcomes: Outcome[],
  isCancelled: boolean,
): Result<{ results: ExampleResult[]; outputs: Record<string, Record<string, unknown>> }> {
  const results = outcomes.map(({ result }) => result);
  const changes = outcomes.flatMap(({ result, changes }) => changes.map((change) => [result.example, "", "", change]));
  const left = changes.length - changesShown;
  const table = [
    ["Example", "Result", "Provider", "Plan"],
    ...results.map((one) => [one.example, one.status, one.version ?? "", isPlanned(one) ? describe([one]) : ""]),
    ...changes.slice(0, changesShown),
    ...(left > 0 ? [["", "", "", `${count(left, "more change")} in the log`]] : []),
  ];
  return {
    summary: `${title} of ${count(results.length, "example")}: ${tally(results.map(({ status }) => status))} (planned: ${describe(results)})`,
    outputs: { results, outputs: Object.fromEntries(outcomes.map(({ result, outputs }) => [result.example, outputs])) },
    table,
    problems: [...(isCancelled ? [{ message: "The step was cancelled." }] : []), ...interleaved(outcomes)],
  };
}

const isPlanned = ({ status, add, change, remove }: ExampleResult): boolean =>
  status === "done" || add + change + remove > 0;

function describe(results: ExampleResult[]): string {
  const total = (key: "add" | "change" | "remove"): number => results.reduce((sum, result) => sum + result[key], 0);
  return `${total("add")} to add, ${total("change")} to change, ${total("remove")} to destroy`;
}

/** A runner shows only a step's first few annotations, so each example's first problem comes before any second. */
function interleaved(outcomes: Outcome[]): Outcome["problems"] {
  return outcomes
    .flatMap(({ problems }) => problems.map((problem, rank) => ({ problem, rank })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ problem }) => problem);
}

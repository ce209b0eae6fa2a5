import { output, type Problem, type Result, tally } from "@slipway/core";
import { type AppliedObject, type Change, summarise } from "@slipway/kube";

export const objects = output.json<AppliedObject[]>(
  "Each object's `kind`, `name`, `namespace` and `action`: `created`, `configured` or `unchanged`.",
);

export function resultOfChanges(
  changes: Change[],
  dryRun: boolean,
  problems: Problem[] = [],
): Result<{ objects: AppliedObject[] }> {
  const applied = changes.map(summarise).sort((a, b) => `${a.kind} ${a.name}`.localeCompare(`${b.kind} ${b.name}`));
  return {
    summary:
      problems[0]?.message.split("\n")[0] ??
      `${dryRun ? "Dry run: " : ""}${tally(applied.map(({ action }) => action))}`,
    outputs: { objects: applied },
    table: [
      ["Kind", "Name", "Namespace", "Action"],
      ...applied.map(({ kind, name, namespace = "", action }) => [kind, name, namespace, action]),
    ],
    problems,
  };
}

// What is said about the folders of .tf files that terraform-apply does not run.
import { output, type Problem } from "@slipway/core";
import type { OtherFolder, Validation } from "@slipway/terraform";

export interface NotRun {
  folder: string;
  /** Against the fresh build. `partial`: nothing failed, but something could not be validated. */
  validation: "passed" | "partial" | "failed" | "none";
  reason: string;
}

export const notRunOutput = output.json<NotRun[]>(
  "The folders of `.tf` files that were not run: each one's `folder`, `reason` and `validation` (`passed`, `partial`, `failed` or `none`).",
);

function reasonOf(other: OtherFolder): string {
  if (other.kind === "module") return `A module, which runs as part of ${other.caller}.`;
  return other.kind === "fragment"
    ? "A fragment for the docs."
    : "A nested folder that no example calls. To run it, add it to `examples`.";
}

export function describeNotRun(other: OtherFolder, result: Validation | undefined): NotRun {
  const entry = (validation: NotRun["validation"], ...more: string[]): NotRun => ({
    folder: other.name,
    validation,
    reason: [reasonOf(other), ...more].join(" "),
  });
  if (other.kind === "module") return entry("none");
  if (!result) return entry("none", "It is validated only when the examples run on the fresh build.");
  if (result.problems.length > 0) return entry("failed", "It is not valid with the fresh build.");
  if (result.gaps.length > 0) return entry("partial", `Not fully validated: ${[...new Set(result.gaps)].join("; ")}.`);
  return entry("passed", "It is valid with the fresh build.");
}

export function problemsOfValidations(validations: ReadonlyMap<OtherFolder, Validation>): Problem[] {
  return [...validations].flatMap(([{ name }, { problems }]) =>
    problems.map((problem) => ({ ...problem, message: `${name}: ${problem.message}` })),
  );
}

/** For a table of four columns, whose first two are a name and a result. */
export const rowOfNotRun = ({ folder, validation, reason }: NotRun): string[] => [
  folder,
  validation === "failed" ? "invalid" : "not run",
  "",
  reason,
];

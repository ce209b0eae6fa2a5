import { expect, test } from "vitest";
import { judgeCompatibility } from "./verdict.ts";

const removed = {
  rule: "attribute-removed",
  severity: "breaking",
  subject: "demo_job",
  path: "size",
  message: "Gone.",
};
const drift = { rule: "upgrade-changes", severity: "breaking", subject: "examples/a", path: "", message: "Drifts." };
const judge = (more) =>
  judgeCompatibility({
    baseline: "1.2.3",
    version: "1.2.4",
    changes: [],
    upgradeFindings: [],
    allowances: [],
    ...more,
  });

test("a bump that is too small names the version to release, and only the breaking changes", () => {
  const added = { ...removed, rule: "attribute-added", severity: "info", message: "New." };
  expect(judge({ changes: [added, removed] }).problems).toMatchObject([
    { evidence: "demo_job: Gone.", fix: expect.stringContaining("Release 2.0.0") },
  ]);
});

test("an allowed change is still reported, and an allowance that matches nothing gives a warning", () => {
  expect(judge({ changes: [removed], allowances: ["demo_job.size", "demo_other", "false"] })).toEqual({
    findings: [removed],
    bump: "major",
    problems: [],
    warnings: [expect.stringContaining("demo_other")],
  });
});

test("a plan that is not empty after an upgrade fails even a major release, unless it is allowed", () => {
  const major = { version: "2.0.0", upgradeFindings: [drift] };
  expect(judge(major).problems).toMatchObject([{ message: "examples/a: Drifts." }]);
  expect(judge({ ...major, allowances: ["upgrade-changes"] }).problems).toEqual([]);
});

test("an example whose upgrade was not tested needs no larger bump", () => {
  const untested = { ...drift, rule: "upgrade-unproven", severity: "warning" };
  expect(judge({ upgradeFindings: [untested] })).toMatchObject({ bump: "patch", problems: [] });
});

test("a change that the merge base has too is reported, but only the pull request's own changes fail", () => {
  const own = { ...removed, path: "colour", message: "Gone too." };
  expect(judge({ changes: [removed], upgradeFindings: [drift], inherited: [removed, drift] })).toMatchObject({
    problems: [],
    findings: [{ message: "Gone. The merge base has this change too." }, { severity: "breaking" }],
  });
  expect(judge({ changes: [removed, own], inherited: [removed] }).problems).toMatchObject([
    { evidence: "demo_job: Gone too." },
  ]);
});

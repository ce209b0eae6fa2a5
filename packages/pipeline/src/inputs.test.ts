import { expect, test } from "vitest";
import { pipelineInputs, planInputs } from "./inputs.ts";
import { loadStageStep } from "./stage-table.ts";
import { stages } from "./stages.ts";

const steps = await Promise.all(stages.map(loadStageStep));

test("each input of a stage's step is an input of `pipeline`, is set by the table, or is left out on purpose", () => {
  const wired = stages.flatMap(({ settings }) => Object.keys(settings));
  const others = steps
    .flatMap(({ inputs }) => Object.keys(inputs))
    .filter((key) => !(key in pipelineInputs) && !wired.includes(key));
  // A build for `dev_overrides` is not part of a release, and a handover comes from an earlier job.
  expect([...new Set(others)].sort()).toEqual(["devDirectory", "handover"]);
});

test("each input of `pipeline` is read by the plan or by a stage", () => {
  const read = new Set([planInputs, ...steps.map(({ inputs }) => inputs)].flatMap(Object.keys));
  expect(Object.keys(pipelineInputs).filter((key) => !read.has(key))).toEqual([]);
});

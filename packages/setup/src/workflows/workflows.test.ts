import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { pipelineSteps, stages } from "@slipway/pipeline";
import { kebabCase } from "@slipway/core";
import { makePipelineWorkflow } from "./pipeline-workflow.ts";

const { steps } = parse(await makePipelineWorkflow()).jobs.ship;
const plan = steps.find(({ uses }) => uses === "$/actions/pipeline-plan");
const workflow = (name) => parse(readFileSync(new URL(`../../../.github/workflows/${name}`, import.meta.url), "utf8"));

test("each stage is a `uses:` of its own, in the table's order", () => {
  const own = steps.filter(({ uses }) => uses?.startsWith("$/")).map(({ uses }) => uses.replace("$/actions/", ""));
  expect(own).toEqual(["pipeline-plan", ...stages.map(({ step }) => step), "report"]);
});

test("a condition only compares an output of the plan with 'true'", () => {
  const conditions = steps.flatMap((step) => step.if ?? []);
  expect(conditions.pop()).toBe("always()");
  expect(conditions.length).toBeGreaterThanOrEqual(stages.length);
  for (const condition of conditions)
    expect(condition).toMatch(RegExp(`^steps\\.${plan.id}\\.outputs\\.[a-z\\d-]+ == 'true'$`));
});

test("every output of the plan that the workflow reads is declared", async () => {
  const declared = Object.keys((await pipelineSteps["pipeline-plan"]()).default.outputs).map(kebabCase);
  const read = [...JSON.stringify(steps).matchAll(RegExp(`steps\\.${plan.id}\\.outputs\\.([\\w-]+)`, "g"))];
  expect(read.length).toBeGreaterThan(stages.length);
  expect(read.map(([, name]) => name).filter((name) => !declared.includes(name))).toEqual([]);
});

test("only the step that signs is given the key, and the plan gets no secret", () => {
  const given = steps.filter((step) => /secrets\.GPG_/.test(JSON.stringify(step))).map(({ uses }) => uses);
  expect(new Set(given)).toEqual(new Set(["$/actions/provider-publish"]));
  expect(JSON.stringify(plan)).not.toContain("secrets.");
});

test.each(["pr-deploy.yml", "release.yml"])("no job of the example %s can start", (name) => {
  const { jobs } = workflow(name);
  // A job is skipped with the jobs that it needs, unless its condition asks for their status.
  const isOff = (job) =>
    job.if === false ||
    (!/\b(always|failure|cancelled|success)\(/.test(job.if ?? "") &&
      [job.needs ?? []].flat().some((id) => isOff(jobs[id])));
  expect(Object.keys(jobs).length).toBeGreaterThan(1);
  expect(Object.keys(jobs).filter((id) => !isOff(jobs[id]))).toEqual([]);
});

// Turns the stage table into the steps of a workflow's job.
import { kebabCase } from "@slipway/core";
import { loadStageStep, type Stage, type StageId, stages } from "@slipway/pipeline";
import { expression, type With, type WorkflowStep } from "./workflow-yaml.ts";

/** `plan` is the id of the step `pipeline-plan`. */
export const outputOf = (id: StageId | "plan", name: string): string => `steps.${id}.outputs.${kebabCase(name)}`;

/** The only kind of condition that a generated workflow has. */
export const planSays = (name: StageId | "uses-terraform"): string => `${outputOf("plan", name)} == 'true'`;

/** What the workflow has for the stages, by input name. As in `pipeline`, a stage gets those that its step takes. */
export interface Given {
  settings: With;
  /** The secrets, with the user names that belong to them. */
  credentials: With;
}

export async function makeStageSteps(given: Given): Promise<WorkflowStep[]> {
  return Promise.all(stages.map((stage) => makeStageStep(stage, given)));
}

async function makeStageStep(stage: Stage<StageId>, { settings, credentials }: Given): Promise<WorkflowStep> {
  const taken = Object.keys((await loadStageStep(stage)).inputs).map(kebabCase);
  const offered = Object.entries({ ...settings, ...(!stage.withoutSecrets && credentials) });
  const wired = Object.entries(stage.settings).map(([key, value]): [string, string | boolean] => [
    kebabCase(key),
    typeof value === "object" ? expression(outputOf(value.from, value.output)) : value,
  ]);
  return {
    id: stage.id,
    if: planSays(stage.id),
    uses: `$/actions/${stage.step}`,
    with: Object.fromEntries([...offered.filter(([name]) => taken.includes(name)), ...wired]),
  };
}

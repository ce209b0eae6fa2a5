// What every job that runs stages has in common.
import { checkoutStep, ownAction } from "./actions.ts";
import { isGitHub, type Options } from "./options.ts";
import { type Given, makeStageSteps } from "./stage-steps.ts";
import { makeToolSteps } from "./tool-steps.ts";
import { expression, type With, type WorkflowStep } from "./yaml.ts";

/** Where the workflows differ from `pipeline` with its defaults. docs/pipeline.md gives the reasons. */
const planSettings: With = { parallel: false, "cross-build": "release" };
const stageSettings: With = { check: true, baseline: "cluster" };

export function planStep(options: Options, settings: With): WorkflowStep {
  return { id: "plan", uses: ownAction(options, "pipeline-plan"), with: { ...settings, ...planSettings } };
}

export async function makeJobSteps(
  options: Options,
  job: Given & { plan: With; report: With },
): Promise<WorkflowStep[]> {
  const applies = job.stages.some(({ step }) => step === "terraform-apply");
  return [
    checkoutStep(options),
    planStep(options, job.plan),
    ...makeToolSteps(options, job.stages),
    ...(await makeStageSteps(options, { ...job, settings: { ...stageSettings, ...job.settings } })),
    ...(applies ? [{ if: "always()", uses: ownAction(options, "terraform-wait") }] : []),
    {
      id: "report",
      if: "always()",
      uses: ownAction(options, "report"),
      with: { "github-token": expression("github.token"), "job-status": expression("job.status"), ...job.report },
    },
  ];
}

/**
 * The keys that tie a deploy to its environment, for the workflow and for its job. Deploys to one environment wait for
 * each other. Forgejo can do that only for a whole workflow, and only GitHub has environments.
 */
export function environmentKeys({ forge }: Options, name: string): { workflow: object; job: object } {
  const concurrency = { group: `slipway-${name}`, "cancel-in-progress": false };
  if (isGitHub(forge)) return { workflow: {}, job: { environment: name, concurrency } };
  const remark = withoutEnvironment("This forge has no environments.");
  return forge === "forgejo"
    ? { workflow: { concurrency }, job: { remark } }
    : { workflow: {}, job: { concurrency, remark } };
}

/** The remark for a job that reads secrets outside an environment, which the linter zizmor reports. */
export const withoutEnvironment = (reason: string): string => `zizmor: ignore[secrets-outside-env] ${reason}`;

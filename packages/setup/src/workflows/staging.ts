import { answerIn } from "./form.ts";
import { environmentKeys, makeJobSteps } from "./job.ts";
import { type Options, runsOn } from "./options.ts";
import { stagingCredentials, usesOidc } from "./secrets.ts";
import { findPossibleStages } from "./stage-steps.ts";
import { expression, type Workflow } from "./yaml.ts";

const dataLossField = {
  description: "CRD changes that may lose data in live objects, such as field-removed:.spec.size",
};

export async function makeStagingWorkflow(options: Options): Promise<Workflow> {
  const { parts } = options;
  const keys = environmentKeys(options, "staging");
  const credentials = stagingCredentials(options);
  const [hasCrds, hasProvider] = [parts.includes("crds"), parts.includes("provider")];
  const steps = await makeJobSteps(options, {
    stages: findPossibleStages(options, [{ parts, record: true }]),
    plan: {
      parts: parts.join(", "),
      record: true,
      // A breaking change was accepted in its pull request, and a release asks for that again.
      "refuse-crd": hasCrds ? "data-loss" : undefined,
      "allow-data-loss": hasCrds ? expression(`${answerIn("allow-data-loss")} || 'none'`) : undefined,
      "allow-provider": hasProvider ? "all" : undefined,
      publish: false,
      // The release then finds every platform compiled in the cache.
      "cross-build": "always",
    },
    settings: {},
    credentials,
    report: {},
  });
  return {
    name: "Staging",
    on: {
      push: { branches: [options.defaultBranch] },
      workflow_dispatch: hasCrds ? { inputs: { "allow-data-loss": dataLossField } } : {},
    },
    permissions: {},
    ...keys.workflow,
    env: { SLIPWAY_WORKING_DIRECTORY: options.folder, SLIPWAY_ENVIRONMENT: "staging" },
    jobs: {
      staging: {
        "runs-on": runsOn(options.labels.release),
        permissions: { contents: "read", "id-token": usesOidc(credentials) ? "write" : undefined },
        ...keys.job,
        steps,
      },
    },
  };
}

import type { Part } from "@slipway/forge";
import { checkoutStep, ownAction } from "./actions.ts";
import { environmentKeys, makeJobSteps, withoutEnvironment } from "./job.ts";
import { type Options, runsOn } from "./options.ts";
import { closesWithPullRequest, environments, pullRequestToken, releaseCredentials, usesOidc } from "./secrets.ts";
import { findPossibleStages } from "./stage-steps.ts";
import { makeHelmSteps } from "./tool-steps.ts";
import { expression, type Job, type With, type Workflow } from "./yaml.ts";

const checkbox = (description: string, value: boolean): object => ({ description, type: "boolean", default: value });

/** The Release form. A field with a part is shown only if the repository has that part. */
const fields = {
  version: [
    "provider",
    {
      description: "The provider's version: patch, minor, major, or one such as 1.2.3",
      required: true,
      default: "patch",
    },
  ],
  tag: ["operator", { description: "The image's tag. The default is the commit" }],
  environment: [
    undefined,
    { description: "Where to deploy", type: "choice", options: environments, default: "production" },
  ],
  crds: ["crds", checkbox("Ship the CRDs", true)],
  operator: ["operator", checkbox("Ship the operator", true)],
  provider: ["provider", checkbox("Publish the provider", true)],
  examples: ["examples", checkbox("Apply the examples", true)],
  "allow-crd": ["crds", { description: "Breaking CRD changes to accept, such as field-removed:.spec.size" }],
  "allow-data-loss": [
    "crds",
    { description: "CRD changes that may lose data in live objects, written in the same way" },
  ],
  "allow-provider": ["provider", { description: "Breaking provider changes to accept, or all" }],
  "dry-run": [undefined, checkbox("Only say what would happen", false)],
} satisfies Record<string, [Part | undefined, object]>;

/** Unlike `inputs`, this context has only texts, on every forge. Slipway's steps read them, and no expression does. */
const answerTo = (name: keyof typeof fields): string => `github.event.inputs.${name}`;

const subsetsOf = <T>(items: T[]): T[][] =>
  items.reduce<T[][]>((subsets, item) => subsets.flatMap((subset) => [subset, [...subset, item]]), [[]]);

export async function makeReleaseWorkflow(options: Options): Promise<Workflow> {
  const { parts } = options;
  const form = Object.entries(fields).filter(([, [part]]) => part === undefined || parts.includes(part));
  const answer = (name: keyof typeof fields, rest = ""): string | undefined =>
    form.some(([one]) => one === name) ? expression(answerTo(name) + rest) : undefined;
  const environment = expression(answerTo("environment"));
  const keys = environmentKeys(options, environment);
  const credentials = releaseCredentials(options, answerTo("environment"));
  const bump = closesWithPullRequest(options) ? makeBumpJob(options, credentials) : undefined;

  const release: Job = {
    "runs-on": runsOn(options.labels.release),
    permissions: { contents: "read", "id-token": usesOidc(credentials) ? "write" : undefined },
    ...keys.job,
    outputs: bump && { handover: expression("steps.report.outputs.handover") },
    steps: await makeJobSteps(options, {
      stages: findPossibleStages(
        options,
        subsetsOf(parts).map((selected) => ({ parts: selected, version: "patch" })),
      ),
      plan: {
        "release-branch": options.defaultBranch,
        parts: parts.map((part) => `${part}=${expression(answerTo(part))}`).join(", "),
        version: answer("version"),
        tag: answer("tag"),
        "allow-crd": answer("allow-crd"),
        "allow-data-loss": answer("allow-data-loss", " || 'none'"),
        "allow-provider": answer("allow-provider"),
        "allow-local-state": parts.includes("examples") ? options.allowLocalState : undefined,
      },
      settings: { tag: answer("tag"), "allow-local-state": options.allowLocalState },
      credentials,
      report: {},
    }),
  };
  return {
    name: "Release",
    on: { workflow_dispatch: { inputs: Object.fromEntries(form.map(([name, [, field]]) => [name, field])) } },
    permissions: {},
    ...keys.workflow,
    env: {
      SLIPWAY_WORKING_DIRECTORY: options.folder,
      SLIPWAY_ENVIRONMENT: environment,
      SLIPWAY_DRY_RUN: answer("dry-run"),
    },
    jobs: { release, ...(bump && { bump }) },
  };
}

function makeBumpJob(options: Options, credentials: With): Job {
  const isStaging = `${answerTo("environment")} == 'staging'`;
  const writesVersion = options.parts.includes("provider") && options.parts.includes("examples");
  return {
    comment: "Only this job may write to the repository, and it builds nothing.",
    remark: withoutEnvironment("An environment would ask for a second approval."),
    needs: "release",
    "runs-on": runsOn(options.labels.release),
    permissions: { contents: "write", "pull-requests": "write" },
    steps: [
      checkoutStep(options, { withHistory: false }),
      ...makeHelmSteps(options),
      {
        id: "bump",
        uses: ownAction(options, "version-bump"),
        with: {
          handover: expression("needs.release.outputs.handover"),
          // It has the token of the registry's host, which serves the hashes for lock files.
          "terraform-env": writesVersion ? credentials["terraform-env"] : undefined,
        },
      },
      {
        uses: ownAction(options, "pull-request"),
        with: {
          "github-token": expression(`secrets.${pullRequestToken} || github.token`),
          // A release to staging must not replace the pull request of a release to production.
          branch: `slipway/version-bump${expression(`${isStaging} && '-staging' || ''`)}`,
          title: `Use release ${expression("steps.bump.outputs.release")}${expression(`${isStaging} && ' from staging' || ''`)}`,
        },
      },
    ],
  };
}

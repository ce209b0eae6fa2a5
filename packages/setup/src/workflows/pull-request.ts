import { consentLabels } from "@slipway/pipeline";
import { checkoutStep } from "./actions.ts";
import { environmentKeys, makeJobSteps, permissionsOf, planStep } from "./job.ts";
import { isGitHub, type Options } from "./options.ts";
import { pullRequestCredentials, usesOidc } from "./secrets.ts";
import { findPossibleStages, planned } from "./stage-steps.ts";
import { expression, type Job, type Workflow } from "./yaml.ts";

export async function makePullRequestWorkflow(options: Options): Promise<Workflow> {
  const { parts, labels } = options;
  const plan = { parts: parts.join(", "), "from-event": true };
  const staging = environmentKeys(options, "staging");
  const permissions = { contents: "read", "pull-requests": "write" };
  const credentials = pullRequestCredentials(options);
  const report = { note: planned("note"), "breaking-note": describeLabels(options) };
  const checks = findPossibleStages([{ parts, mergeBase: "base", checksOnly: true }]);

  const jobs: Record<string, Job> = {
    plan: {
      "runs-on": labels.fork,
      permissions: permissionsOf(options, { contents: "read" }),
      outputs: { deploys: planned("deploys"), "checks-only": planned("checks-only") },
      steps: [checkoutStep(options), planStep(options, plan)],
    },
    deploy: {
      comment: "Every part is deployed, because another pull request may have used the cluster last.",
      needs: "plan",
      if: "needs.plan.outputs.deploys == 'true'",
      "runs-on": labels.pullRequest,
      permissions: permissionsOf(options, { ...permissions, "id-token": usesOidc(credentials) ? "write" : undefined }),
      ...staging.job,
      steps: await makeJobSteps(options, {
        stages: findPossibleStages([{ parts, mergeBase: "base" }]),
        plan,
        settings: {},
        credentials,
        report,
      }),
    },
  };
  if (checks.length > 0)
    jobs.checks = {
      comment: "A pull request from a fork or from Dependabot gets no secrets.",
      needs: "plan",
      if: "needs.plan.outputs.checks-only == 'true'",
      "runs-on": labels.fork,
      permissions: permissionsOf(options, permissions),
      steps: await makeJobSteps(options, {
        stages: checks,
        plan: { ...plan, "checks-only": true },
        settings: {},
        credentials: {},
        report,
      }),
    };
  return {
    name: "Pull request",
    on: {
      pull_request: { branches: [options.defaultBranch], types: ["opened", "reopened", "synchronize", "labeled"] },
      merge_group: isGitHub(options.forge) ? { types: ["checks_requested"] } : undefined,
    },
    permissions: permissionsOf(options, {}),
    ...staging.workflow,
    env: { SLIPWAY_WORKING_DIRECTORY: options.folder, SLIPWAY_ENVIRONMENT: "staging" },
    jobs: { ...jobs, result: makeResultJob(options, Object.keys(jobs)) },
  };
}

function describeLabels({ parts }: Options): string | undefined {
  const breaking = `To accept a breaking change, add the label ${consentLabels.breaking}.`;
  if (parts.includes("crds")) return `${breaking} A loss of live data needs the label ${consentLabels.dataLoss}.`;
  return parts.includes("provider") ? breaking : undefined;
}

/** A forge counts a skipped job as passed, and shows only the newest result of a name. */
function makeResultJob({ labels, forge }: Options, needs: string[]): Job {
  const [action, added] =
    forge === "gitea"
      ? ["label_updated", (name: string) => `contains(github.event.changes.added_labels.*.name, '${name}')`]
      : [forge === "forgejo" ? "label_updated" : "labeled", (name: string) => `(github.event.label.name == '${name}')`];
  const isOtherLabel = [
    `github.event.action == '${action}'`,
    ...Object.values(consentLabels).map((name) => `!${added(name)}`),
  ].join(" && ");
  return {
    comment: "Require this check. After an unrelated label it has another name, so that it cannot hide a failure.",
    name: expression(`${isOtherLabel} && 'label' || 'result'`),
    needs,
    if: "always()",
    "runs-on": labels.fork,
    steps: [
      {
        name: "Fail if a job has failed",
        env: { RESULTS: needs.map((id) => expression(`needs.${id}.result`)).join(" ") },
        run: 'echo "$RESULTS" | grep -vE "failure|cancelled"',
      },
    ],
  };
}

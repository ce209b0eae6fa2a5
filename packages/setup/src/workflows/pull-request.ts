import { consentLabels } from "@slipway/pipeline";
import { checkoutStep, ownAction } from "./actions.ts";
import { environmentKeys, makeJobSteps, planStep } from "./job.ts";
import { isGitHub, type Options, runsOn } from "./options.ts";
import { stagingCredentials, usesOidc } from "./secrets.ts";
import { findPossibleStages, planned } from "./stage-steps.ts";
import { makeUpgradeJob, upgradePlanOutputs } from "./upgrade-job.ts";
import { expression, type Job, type Workflow } from "./yaml.ts";

export async function makePullRequestWorkflow(options: Options): Promise<Workflow> {
  const { parts, labels } = options;
  const usesKind = options.pullRequestCluster === "kind";
  const plan = { parts: parts.join(", "), "from-event": true, "checks-only": usesKind || undefined };
  const staging = environmentKeys(options, "staging");
  const permissions = { contents: "read", "pull-requests": "write" };
  const credentials = stagingCredentials(options);
  const report = { note: usesKind ? undefined : planned("note"), "breaking-note": describeLabels(options) };
  const checks = findPossibleStages(options, [{ parts, mergeBase: "base", checksOnly: true }]);

  const jobs: Record<string, Job> = {
    plan: {
      "runs-on": runsOn(labels.fork),
      permissions: { contents: "read" },
      outputs: {
        ...Object.fromEntries((usesKind ? upgradePlanOutputs : ["deploys"]).map((name) => [name, planned(name)])),
        "checks-only": planned("checks-only"),
        "other-label": isGitHub(options.forge) ? undefined : planned("other-label"),
      },
      steps: [checkoutStep(options), planStep(options, plan)],
    },
  };
  if (usesKind) jobs.upgrade = makeUpgradeJob(options, permissions);
  else
    jobs.deploy = {
      comment: "Every part is deployed, because another pull request may have used the cluster last.",
      needs: "plan",
      if: "needs.plan.outputs.deploys == 'true'",
      "runs-on": runsOn(labels.pullRequest),
      permissions: { ...permissions, "id-token": usesOidc(credentials) ? "write" : undefined },
      ...staging.job,
      steps: await makeJobSteps(options, {
        stages: findPossibleStages(options, [{ parts, mergeBase: "base" }]),
        plan,
        settings: {},
        credentials,
        report,
      }),
    };
  if (checks.length > 0)
    jobs.checks = {
      comment: usesKind
        ? "These checks need no secrets."
        : "A pull request from a fork or from Dependabot gets no secrets.",
      needs: "plan",
      if: "needs.plan.outputs.checks-only == 'true'",
      "runs-on": runsOn(labels.fork),
      permissions: permissions,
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
    permissions: {},
    ...(!usesKind && staging.workflow),
    env: { SLIPWAY_WORKING_DIRECTORY: options.folder, SLIPWAY_ENVIRONMENT: "staging" },
    jobs: { ...jobs, result: makeResultJob(options, Object.keys(jobs)) },
  };
}

function describeLabels({ parts, pullRequestCluster }: Options): string | undefined {
  const labels = [
    `${consentLabels.breaking} accepts a breaking change`,
    ...(parts.includes("crds") && pullRequestCluster === "staging"
      ? [`${consentLabels.dataLoss} accepts that live objects lose data`]
      : []),
  ];
  const hasChecks = parts.includes("crds") || parts.includes("provider");
  return hasChecks
    ? `In a pull request, add a label instead of setting the input that the error names: ${labels.join(", and ")}.`
    : undefined;
}

/**
 * A forge counts a skipped job as passed, and shows only the newest result of a name. So the run for an unrelated label
 * must not report a success. On GitHub its job gets another name. Gitea takes no expression there, so it repeats the
 * last result.
 */
function makeResultJob(options: Options, needs: string[]): Job {
  const onGitHub = isGitHub(options.forge);
  const isOtherLabel = [
    "github.event.action == 'labeled'",
    ...Object.values(consentLabels).map((name) => `github.event.label.name != '${name}'`),
  ].join(" && ");
  const repeat = {
    if: "needs.plan.outputs.other-label == 'true'",
    uses: ownAction(options, "last-result"),
    with: { "github-token": expression("github.token") },
  };
  return {
    comment: "Require this check. An unrelated label does not change its result.",
    name: onGitHub ? expression(`${isOtherLabel} && 'label' || 'result'`) : undefined,
    needs,
    if: "always()",
    "runs-on": runsOn(options.labels.fork),
    permissions: onGitHub ? undefined : { contents: "read" },
    steps: [
      {
        name: "Fail if a job has failed",
        env: { RESULTS: needs.map((id) => expression(`needs.${id}.result`)).join(" ") },
        run: 'echo "$RESULTS" | grep -vE "failure|cancelled"',
      },
      ...(onGitHub ? [] : [repeat]),
    ],
  };
}

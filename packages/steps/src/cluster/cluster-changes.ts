import { count, type Finding, output, type Result, tally, type Values } from "@slipway/core";
import { checkAgainstCluster, crdsAmong } from "@slipway/crd";
import { type AppliedObject, type Cluster, deploy, type Deployment, summarise, type Target } from "@slipway/kube";
import { allowCrd, refuseCrd } from "../inputs/crd.ts";

export const crdPolicyInputs = { allowCrd, refuseCrd };

export const crdFindings = output.json<Finding[]>(
  "How the CRDs change: `rule`, `severity`, `subject`, `path` and `message` of each finding.",
);

export const clusterOutputs = {
  objects: output.json<AppliedObject[]>(
    "Each object's `kind`, `name`, `namespace`, `action` (`created`, `configured`, `unchanged`, `replaced`, `restored` or `removed`) and changed `fields`.",
  ),
  findings: crdFindings,
};

/** Checks the CRDs among the targets against the cluster's, and deploys only if they pass. */
export async function checkAndDeploy(
  cluster: Cluster,
  targets: Target[],
  policy: Values<typeof crdPolicyInputs>,
  deployment: Deployment,
): Promise<Result<{ objects: AppliedObject[]; findings: Finding[] }>> {
  const { findings, problems: refusals } = await checkAgainstCluster(cluster, crdsAmong(targets), {
    allowances: policy.allowCrd,
    refuse: policy.refuseCrd,
  });
  for (const { subject, message } of findings.filter(({ severity }) => severity === "warning"))
    cluster.context.log.warn(`${subject}: ${message}`);
  if (refusals.length > 0) {
    return {
      summary: `${count(refusals.length, "breaking CRD change")}; nothing was applied`,
      outputs: { objects: [], findings },
      problems: refusals,
    };
  }

  const { changes, problems, warnings } = await deploy(cluster, targets, deployment);
  for (const warning of warnings) cluster.context.log.warn(warning);
  const objects = changes.map(summarise).sort((a, b) => `${a.kind} ${a.name}`.localeCompare(`${b.kind} ${b.name}`));
  const rows = objects.map(({ kind, name, namespace = "", action, fields = [] }) => [
    kind,
    name,
    namespace,
    action,
    fields.slice(0, 3).join(" ") + (fields.length > 3 ? " …" : ""),
  ]);
  return {
    summary:
      problems[0]?.message.split("\n")[0] ??
      `${deployment.dryRun ? "Dry run: " : ""}${tally(objects.map(({ action }) => action))}`,
    outputs: { objects, findings },
    table: [["Kind", "Name", "Namespace", "Action", "Fields"], ...rows],
    problems,
  };
}

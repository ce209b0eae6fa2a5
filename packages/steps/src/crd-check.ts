import { count, defineStep, type Finding, findingsTable, isBreaking, listed, output } from "@slipway/core";
import {
  checkAgainstCluster,
  checkAgainstFiles,
  chooseShippedCrds,
  readBaseline,
  readCrds,
  type CheckResult,
} from "@slipway/crd";
import { type Access, connect } from "@slipway/kube";
import { clusterInputs, readClusterAccess } from "./cluster/cluster-access.ts";
import { crdFindings, crdPolicyInputs, crdPolicyOf } from "./cluster/cluster-changes.ts";
import { manifestInputs } from "./cluster/operator-inputs.ts";
import { baseline, crds } from "./inputs/crd.ts";

export default defineStep({
  description: "Find CRD changes that break clients or stored objects, against files, a git ref or the cluster.",
  inputs: { crds, baseline, ...crdPolicyInputs, ...manifestInputs, ...clusterInputs },
  outputs: {
    breaking: output.boolean("Whether there is a breaking change that is not allowed."),
    findings: crdFindings,
    additions: output.json<Finding[]>("The new CRDs, versions and fields, in the form of `findings`."),
  },
  needs: {
    definitions: (inputs, context) => readCrds(context, inputs.crds),
    earlier: (inputs, context) =>
      inputs.baseline.kind === "cluster"
        ? readClusterAccess(inputs, context)
        : readBaseline(context, inputs.baseline, inputs.crds),
  },
  async run(inputs, context, { definitions, earlier }) {
    const policy = crdPolicyOf(inputs);
    const againstCluster = async (access: Access): Promise<CheckResult> => {
      const cluster = await connect(context, access);
      return checkAgainstCluster(cluster, await chooseShippedCrds(cluster, definitions, inputs), policy);
    };
    const { findings, problems, allowed, additions } = Array.isArray(earlier)
      ? checkAgainstFiles(earlier, definitions, policy.allowances)
      : await againstCluster(earlier);
    const counts = [
      problems.length > 0 && count(problems.length, "breaking change"),
      allowed > 0 && count(allowed, "allowed breaking change"),
    ].filter((text) => text !== false);
    return {
      summary: `${listed(counts) || "No breaking change"} in ${count(definitions.length, "CRD")}`,
      outputs: { breaking: problems.length > 0, findings, additions },
      table: findingsTable(findings.filter((finding) => !isBreaking(finding))),
      problems,
    };
  },
});

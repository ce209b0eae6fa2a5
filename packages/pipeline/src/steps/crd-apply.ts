import { defineStep } from "@slipway/core";
import { readCrds } from "@slipway/crd";
import { connect, locate, readKubeconfig } from "@slipway/kube";
import { checkAndDeploy, clusterOutputs, crdPolicyInputs } from "../cluster-changes.ts";
import { kubeconfig, kubeContext } from "../inputs/cluster.ts";
import { crds } from "../inputs/crd.ts";
import { dryRun } from "../inputs/run.ts";

export default defineStep({
  description: "Check the CRDs against the cluster's, apply them, and wait until the cluster serves them.",
  inputs: { crds, kubeconfig, kubeContext, ...crdPolicyInputs, dryRun },
  outputs: clusterOutputs,
  needs: {
    access: (inputs, context) => readKubeconfig(context, inputs.kubeconfig, inputs.kubeContext),
    definitions: (inputs, context) => readCrds(context, inputs.crds),
  },
  async run(inputs, context, { access, definitions }) {
    const cluster = await connect(context, access);
    return checkAndDeploy(cluster, await locate(cluster, definitions, undefined), inputs, {
      dryRun: inputs.dryRun,
      timeoutMs: 0,
    });
  },
});

import { defineStep } from "@slipway/core";
import { readCrds } from "@slipway/crd";
import { connect, locate, readKubeconfig } from "@slipway/kube";
import { checkAndDeploy, clusterOutputs, crdPolicyInputs } from "./cluster/cluster-changes.ts";
import { helmAdopt, kubeconfig, kubeContext } from "./inputs/cluster.ts";
import { crds } from "./inputs/crd.ts";
import { dryRun } from "./inputs/run.ts";
import { pendingCrds } from "./cluster/pending-crds.ts";
import { manifestInputs, shippedCrds } from "./cluster/shipped-crds.ts";

export default defineStep({
  description: "Check the CRDs against the cluster's, apply them, and wait until the cluster serves them.",
  inputs: { crds, ...manifestInputs, helmAdopt, kubeconfig, kubeContext, ...crdPolicyInputs, dryRun },
  outputs: clusterOutputs,
  needs: {
    access: (inputs, context) => readKubeconfig(context, inputs.kubeconfig, inputs.kubeContext),
    definitions: (inputs, context) => readCrds(context, inputs.crds),
  },
  async run(inputs, context, { access, definitions }) {
    const cluster = await connect(context, access);
    const located = await locate(cluster, await shippedCrds(cluster, definitions, inputs), undefined);
    const targets = located.map((target) => ({ ...target, isAdopted: inputs.helmAdopt }));
    const result = await checkAndDeploy(cluster, targets, inputs, { dryRun: inputs.dryRun });
    const changed = result.outputs.objects.filter(({ action }) => action !== "unchanged").map(({ name }) => name);
    if (inputs.dryRun)
      pendingCrds.set(
        context.planned,
        targets.filter(({ object }) => changed.includes(object.metadata.name)),
      );
    return result;
  },
});

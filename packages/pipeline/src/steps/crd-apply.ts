import { defineStep } from "@slipway/core";
import { readCrds } from "@slipway/crd";
import { connect, deploy, locate, readKubeconfig } from "@slipway/kube";
import { objects, resultOfChanges } from "../cluster-changes.ts";
import { kubeconfig, kubeContext } from "../inputs/cluster.ts";
import { crds } from "../inputs/crd.ts";
import { dryRun } from "../inputs/run.ts";

export default defineStep({
  description: "Apply the CRDs, and wait until the cluster serves them.",
  inputs: { crds, kubeconfig, kubeContext, dryRun },
  outputs: { objects },
  needs: {
    access: (inputs, context) => readKubeconfig(context, inputs.kubeconfig, inputs.kubeContext),
    definitions: (inputs, context) => readCrds(context, inputs.crds),
  },
  async run(inputs, context, { access, definitions }) {
    const cluster = await connect(context, access);
    const { changes, problems } = await deploy(cluster, await locate(cluster, definitions, undefined), {
      dryRun: inputs.dryRun,
      timeoutMs: 0,
    });
    return resultOfChanges(changes, inputs.dryRun, problems);
  },
});

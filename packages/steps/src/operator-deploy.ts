import { defineStep, lenient } from "@slipway/core";
import { checkAndDeploy, pendingCrdsOf, readCrdsIfAny } from "@slipway/crd";
import {
  connect,
  pinImage,
  prepareManifests,
  pullLoginOf,
  readAndCheckSources,
  renderSources,
  resolveTargetsAfter,
} from "@slipway/kube";
import { readClusterAccess } from "./cluster/cluster-access.ts";
import { clusterOutputs, crdPolicyInputs, crdPolicyOf, resultOf } from "./cluster/cluster-changes.ts";
import { operatorInputs } from "./cluster/operator-inputs.ts";
import { rollback, rollbackTimeout, rolloutTimeout } from "./inputs/cluster.ts";
import { crds } from "./inputs/crd.ts";
import { registryCa, registryPlainHttp } from "./inputs/image.ts";
import { dryRun } from "./inputs/run.ts";

export default defineStep({
  description: "Deploy the operator's manifests with a new image, wait for the rollout, and roll back if it fails.",
  inputs: {
    ...operatorInputs,
    crds: lenient(crds),
    registryCa,
    registryPlainHttp,
    rolloutTimeout,
    rollback,
    rollbackTimeout,
    ...crdPolicyInputs,
    dryRun,
  },
  outputs: clusterOutputs,
  needs: {
    access: readClusterAccess,
    sources: (inputs, context) => readAndCheckSources(context, inputs.manifests, inputs),
    login: (inputs) => pullLoginOf(inputs),
  },
  async run(inputs, context, { access, sources }) {
    const [cluster, image, definitions] = await Promise.all([
      connect(context, access),
      pinImage(context, inputs),
      // The CRDs are only used to tell which custom resources belong to the operator.
      readCrdsIfAny(context, inputs.crds),
    ]);
    const manifests = prepareManifests(context.log, await renderSources(cluster, sources, inputs), image, inputs);
    const { targets, pending } = await resolveTargetsAfter(cluster, pendingCrdsOf(context), manifests, inputs);
    const rollback = { pullSecret: inputs.pullSecret, timeoutMs: inputs.rollbackTimeout ?? inputs.rolloutTimeout };
    const deployed = await checkAndDeploy(cluster, targets, crdPolicyOf(inputs), {
      dryRun: inputs.dryRun,
      timeoutMs: inputs.rolloutTimeout,
      crds: definitions,
      pending,
      rollback: inputs.rollback ? rollback : undefined,
    });
    return resultOf(deployed, inputs.dryRun);
  },
});

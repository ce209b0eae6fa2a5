import { causeOf, type Context, defineStep, lenient, silence, type Values } from "@slipway/core";
import { readCrds } from "@slipway/crd";
import { formatReference, type Reference, resolveDigest } from "@slipway/oci";
import { connect, isCrd, readKubeconfig } from "@slipway/kube";
import { checkAndDeploy, clusterOutputs, crdPolicyInputs } from "./cluster/cluster-changes.ts";
import { rollback, rollbackTimeout, rolloutTimeout } from "./inputs/cluster.ts";
import { crds } from "./inputs/crd.ts";
import { registryCa, registryPlainHttp } from "./inputs/image.ts";
import { dryRun } from "./inputs/run.ts";
import { readSources, renderSources } from "./cluster/operator-manifests.ts";
import { operatorInputs, pullLoginOf, targetsOf, toDeploy } from "./cluster/operator-targets.ts";
import { pendingCrds } from "./cluster/pending-crds.ts";

const inputs = {
  ...operatorInputs,
  crds: lenient(crds),
  registryCa,
  registryPlainHttp,
  rolloutTimeout,
  rollback,
  rollbackTimeout,
  ...crdPolicyInputs,
  dryRun,
};

export default defineStep({
  description: "Deploy the operator's manifests with a new image, wait for the rollout, and roll back if it fails.",
  inputs,
  outputs: clusterOutputs,
  needs: {
    access: (inputs, context) => readKubeconfig(context, inputs.kubeconfig, inputs.kubeContext),
    async sources(inputs, context) {
      const sources = await readSources(context, inputs.manifests, inputs);
      if (sources.charts.length === 0) toDeploy(silence, sources.written, inputs.imageRef, inputs);
      return sources;
    },
    login: pullLoginOf,
  },
  async run(inputs, context, { access, sources }) {
    const [cluster, reference, definitions] = await Promise.all([
      connect(context, access),
      pinned(context, inputs),
      // They only help to tell which custom resources are the operator's own.
      readCrds({ ...context, log: silence }, inputs.crds ?? []).catch(() => []),
    ]);
    const wanted = toDeploy(context.log, await renderSources(cluster, sources, inputs), reference, inputs);
    const pending = (pendingCrds.get(context.planned) ?? []).filter(
      ({ object }) => !wanted.some((one) => isCrd(one.object) && one.object.metadata.name === object.metadata.name),
    );
    // They tell where the objects of a new kind go.
    const targets = (await targetsOf(cluster, [...pending, ...wanted], inputs)).filter(
      ({ object }) => !pending.some((crd) => isCrd(object) && crd.object.metadata.name === object.metadata.name),
    );
    const undoing = { pullSecret: inputs.pullSecret, timeoutMs: inputs.rollbackTimeout ?? inputs.rolloutTimeout };
    return checkAndDeploy(cluster, targets, inputs, {
      dryRun: inputs.dryRun,
      timeoutMs: inputs.rolloutTimeout,
      crds: definitions,
      pending,
      rollback: inputs.rollback ? undoing : undefined,
    });
  },
});

/** With a digest, new content under an old tag rolls out. The nodes may reach an image that this machine cannot. */
async function pinned(context: Context, given: Values<typeof inputs>): Promise<Reference | undefined> {
  const { imageRef: reference, registryCa: ca, registryPlainHttp: plainHttp } = given;
  if (!reference || reference.digest) return reference;
  let why = "The registry does not have it.";
  const digest = await resolveDigest(context, reference, pullLoginOf(given), { ca, plainHttp }).catch(
    (error: unknown) => {
      why = causeOf(error);
      return undefined;
    },
  );
  if (!digest && !given.dryRun)
    context.log.warn(
      `${formatReference(reference)} is deployed by its tag, so new content under that tag would not roll out. ${why}`,
    );
  return { ...reference, digest };
}

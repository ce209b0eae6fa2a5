import { causeOf, type Context, defineStep, type Values } from "@slipway/core";
import { formatReference, type Reference, resolveDigest } from "@slipway/image";
import { connect, readKubeconfig, readManifests } from "@slipway/kube";
import { checkAndDeploy, clusterOutputs, crdPolicyInputs } from "../cluster-changes.ts";
import { rollback, rollbackTimeout, rolloutTimeout } from "../inputs/cluster.ts";
import { registryCa, registryPlainHttp } from "../inputs/image.ts";
import { dryRun } from "../inputs/run.ts";
import { operatorInputs, pullLoginOf, running, targetsOf } from "../operator-targets.ts";

const inputs = {
  ...operatorInputs,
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
    async written(inputs, context) {
      const written = await readManifests(context, inputs.manifests);
      running(written, inputs.imageRef, inputs);
      return written;
    },
    login: pullLoginOf,
  },
  async run(inputs, context, { access, written }) {
    const [cluster, reference] = await Promise.all([connect(context, access), pinned(context, inputs)]);
    const targets = await targetsOf(cluster, running(written, reference, inputs), inputs);
    const undoing = { pullSecret: inputs.pullSecret, timeoutMs: inputs.rollbackTimeout ?? inputs.rolloutTimeout };
    return checkAndDeploy(cluster, targets, inputs, {
      dryRun: inputs.dryRun,
      timeoutMs: inputs.rolloutTimeout,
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

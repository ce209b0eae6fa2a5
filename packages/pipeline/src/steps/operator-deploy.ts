import { defineStep, UsageError } from "@slipway/core";
import { loginFrom } from "@slipway/image";
import {
  attachPullSecret,
  connect,
  locate,
  readKubeconfig,
  readManifests,
  replaceImage as withImage,
} from "@slipway/kube";
import { checkAndDeploy, clusterOutputs, crdPolicyInputs } from "../cluster-changes.ts";
import {
  kubeconfig,
  kubeContext,
  manifests,
  namespace,
  pullPassword,
  pullSecret,
  pullUsername,
  rollback,
  rollbackTimeout,
  rolloutTimeout,
} from "../inputs/cluster.ts";
import { imageRef, replaceImage } from "../inputs/image.ts";
import { dryRun } from "../inputs/run.ts";

export default defineStep({
  description: "Deploy the operator's manifests with a new image, wait for the rollout, and roll back if it fails.",
  inputs: {
    manifests,
    imageRef,
    replaceImage,
    namespace,
    kubeconfig,
    kubeContext,
    pullSecret,
    pullUsername,
    pullPassword,
    rolloutTimeout,
    rollback,
    rollbackTimeout,
    ...crdPolicyInputs,
    dryRun,
  },
  outputs: clusterOutputs,
  needs: {
    access: (inputs, context) => readKubeconfig(context, inputs.kubeconfig, inputs.kubeContext),
    async wanted(inputs, context) {
      const written = await readManifests(context, inputs.manifests);
      return inputs.imageRef ? withImage(written, inputs.imageRef, inputs.replaceImage) : written;
    },
    login(inputs) {
      const login = loginFrom("pull", inputs.pullUsername, inputs.pullPassword);
      if (login && !inputs.pullSecret)
        throw new UsageError({
          message: "pull-secret is not set, so there is nowhere to keep the login.",
          fix: "Name the Secret, such as registry-auth.",
        });
      return login;
    },
  },
  async run(inputs, context, { access, wanted, login }) {
    const cluster = await connect(context, access);
    const targets = await locate(cluster, wanted, inputs.namespace);
    if (inputs.pullSecret) {
      targets.push(
        ...(await attachPullSecret(cluster, targets, {
          name: inputs.pullSecret,
          login,
          registry: inputs.imageRef?.repository.registry,
        })),
      );
    }
    const undoing = { pullSecret: inputs.pullSecret, timeoutMs: inputs.rollbackTimeout ?? inputs.rolloutTimeout };
    return checkAndDeploy(cluster, targets, inputs, {
      dryRun: inputs.dryRun,
      timeoutMs: inputs.rolloutTimeout,
      rollback: inputs.rollback ? undoing : undefined,
    });
  },
});

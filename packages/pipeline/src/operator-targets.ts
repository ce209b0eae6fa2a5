import { optional, UsageError, type Values } from "@slipway/core";
import { type Login, loginFrom, type Reference } from "@slipway/image";
import {
  attachPullSecret,
  type Cluster,
  locate,
  type Manifest,
  replaceImage as withImage,
  type Target,
} from "@slipway/kube";
import {
  kubeconfig,
  kubeContext,
  manifests,
  namespace,
  pullPassword,
  pullSecret,
  pullUsername,
} from "./inputs/cluster.ts";
import { image, imageRef, replaceImage } from "./inputs/image.ts";

export const operatorInputs = {
  manifests,
  imageRef,
  replaceImage,
  image: optional(image),
  namespace,
  kubeconfig,
  kubeContext,
  pullSecret,
  pullUsername,
  pullPassword,
};

type Inputs = Omit<Values<typeof operatorInputs>, "manifests">;

export function pullLoginOf(inputs: Inputs): Login | undefined {
  const login = loginFrom("pull", inputs.pullUsername, inputs.pullPassword);
  if (login && !inputs.pullSecret) {
    throw new UsageError({
      message: "pull-secret is not set, so there is nowhere to keep the login.",
      fix: "Name the Secret, such as registry-auth.",
    });
  }
  return login;
}

export function running(written: Manifest[], reference: Reference | undefined, inputs: Inputs): Manifest[] {
  return reference ? withImage(written, reference, inputs.replaceImage, inputs.image) : written;
}

/** The manifests in their namespaces, with the pull secret. */
export async function targetsOf(cluster: Cluster, wanted: Manifest[], inputs: Inputs): Promise<Target[]> {
  const targets = await locate(cluster, wanted, inputs.namespace);
  if (!inputs.pullSecret) return targets;
  const secret = {
    name: inputs.pullSecret,
    login: pullLoginOf(inputs),
    registry: inputs.imageRef?.repository.registry,
  };
  return [...targets, ...(await attachPullSecret(cluster, targets, secret))];
}

import { type Context, optional, UsageError, type Values } from "@slipway/core";
import { type Login, loginFrom, type Reference } from "@slipway/oci";
import {
  attachPullSecret,
  type Cluster,
  coreTarget,
  type ImageChoice,
  isNamespace,
  isNamespaceMissing,
  locate,
  type Manifest,
  replaceImages,
  type Target,
  withoutIdleHooks,
} from "@slipway/kube";
import {
  helmAdopt,
  kubeconfig,
  kubeContext,
  manifests,
  pullPassword,
  pullSecret,
  pullUsername,
} from "../inputs/cluster.ts";
import { image, imageRef, replaceImage } from "../inputs/image.ts";
import { chartInputs } from "./operator-manifests.ts";

export const imageChoiceInputs = { imageRef, replaceImage, image: optional(image) };

export const operatorInputs = {
  manifests,
  ...imageChoiceInputs,
  ...chartInputs,
  helmAdopt,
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

export function imageChoiceOf(image: Reference, inputs: Values<typeof imageChoiceInputs>): ImageChoice {
  return { image, replaced: inputs.replaceImage, usual: inputs.image };
}

/** The manifests that a deploy applies, with the image. It logs what it leaves out or leaves alone. */
export function toDeploy(
  log: Context["log"],
  all: Manifest[],
  reference: Reference | undefined,
  inputs: Inputs,
): Manifest[] {
  const { kept, notes } = withoutIdleHooks(all);
  const { manifests, warnings } = reference
    ? replaceImages(kept, imageChoiceOf(reference, inputs))
    : { manifests: kept, warnings: [] };
  for (const note of notes) log.info(note);
  for (const warning of warnings) log.warn(warning);
  return manifests;
}

/** The manifests in their namespaces, with the pull secret. */
export async function targetsOf(cluster: Cluster, wanted: Manifest[], inputs: Inputs): Promise<Target[]> {
  const located = await locate(cluster, wanted, inputs.namespace);
  const targets = [
    ...(await namespaceOfChart(cluster, located, inputs.namespace ?? cluster.defaultNamespace)),
    ...located.map((target) => ({ ...target, isAdopted: inputs.helmAdopt })),
  ];
  if (!inputs.pullSecret) return targets;
  const secret = {
    name: inputs.pullSecret,
    login: pullLoginOf(inputs),
    registry: inputs.imageRef?.repository.registry,
  };
  return [...targets, ...(await attachPullSecret(cluster, targets, secret))];
}

/** Charts leave that to helm's --create-namespace. */
async function namespaceOfChart(cluster: Cluster, targets: Target[], name: string): Promise<Target[]> {
  const isNeeded =
    targets.some(({ release, object }) => release && object.metadata.namespace === name) &&
    !targets.some(({ object }) => isNamespace(object) && object.metadata.name === name);
  return isNeeded && (await isNamespaceMissing(cluster, name)) ? [coreTarget("Namespace", name, undefined)] : [];
}

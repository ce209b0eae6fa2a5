import { isRecord, listed, UsageError } from "@slipway/core";
import { formatReference, type Reference, type Repository, sameRepository, splitReference } from "@slipway/image";
import { isKind, type KubeObject, type Manifest } from "./objects.ts";

export interface Container {
  name: string;
  image: string;
}

export interface PodSpec {
  serviceAccountName?: string;
  imagePullSecrets?: { name: string }[] | null;
  containers?: unknown;
  initContainers?: unknown;
}

/** kubebuilder's manifests say `controller:latest`. */
export const placeholder = splitReference("controller").repository;

export function podSpecOf(object: KubeObject): PodSpec | undefined {
  const at = (...path: string[]): unknown =>
    path.reduce<unknown>((value, key) => (isRecord(value) ? value[key] : undefined), object);
  const spec = isKind(object, "", "Pod")
    ? object.spec
    : (at("spec", "template", "spec") ?? at("spec", "jobTemplate", "spec", "template", "spec"));
  return isRecord(spec) ? spec : undefined;
}

/** Malformed containers are left for the server to refuse. */
export function containersOf(spec: PodSpec | undefined): Container[] {
  return [spec?.initContainers, spec?.containers]
    .flat()
    .filter((one): one is Container => isRecord(one) && typeof one.image === "string");
}

export function notUsed({ name }: Repository, images: string[]): UsageError {
  return new UsageError({
    message: `No container in the manifests uses ${name}. They use ${listed([...new Set(images)]) || "no image"}.`,
    fix: "Name the repository to replace with replace-image.",
  });
}

/** Points every container of one repository at the image, whatever tag or digest it had. `usual` is where releases go. */
export function replaceImage(
  manifests: Manifest[],
  image: Reference,
  replaced: Repository | undefined,
  usual?: Repository,
): Manifest[] {
  const copies = structuredClone(manifests);
  const containers = copies.flatMap(({ object }) => containersOf(podSpecOf(object)));
  const wanted = replaced ? [replaced] : [image.repository, usual ?? placeholder, placeholder];
  const matches = containers.filter((one) =>
    wanted.some((repository) => sameRepository(splitReference(one.image).repository, repository)),
  );
  if (matches.length === 0)
    throw notUsed(
      replaced ?? image.repository,
      containers.map((one) => one.image),
    );
  for (const container of matches) container.image = formatReference(image);
  return copies;
}

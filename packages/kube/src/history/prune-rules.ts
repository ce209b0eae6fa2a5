// Decides which of the objects that left the manifests may be deleted. Nothing here does I/O.
import { fieldManager } from "../apply/ownership.ts";
import { settingsUsedBy } from "../apply/pod-settings.ts";
import { groupOf, isCrd, isKind, isNamespace, type KubeObject, nameOf, valueAt } from "../objects.ts";
import { podSpecOf } from "../pods.ts";

/** A group that ends in k8s.io may still be a CRD's, as Gateway API's and the volume snapshots' are. */
const builtInGroup =
  /^(|apps|autoscaling|batch|policy|(admissionregistration|apiregistration|certificates|coordination|discovery|events|flowcontrol\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage)\.k8s\.io)$/;

const keepMarks = { "helm.sh/resource-policy": "keep", "kustomize.toolkit.fluxcd.io/prune": "disabled" };

/** Why the live object must not be pruned, if so. The text completes "because". `manifests` are the objects that stay. */
export function findReasonToKeep(live: KubeObject, manifests: KubeObject[]): string | undefined {
  const { annotations, labels, ownerReferences = [], managedFields = [] } = live.metadata;
  if (isCrd(live) || isNamespace(live)) return "deleting it would delete the objects in it";
  const deletesClaims = valueAt(live, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") === "Delete";
  if (isKind(live, "", "PersistentVolume", "PersistentVolumeClaim") || deletesClaims)
    return "deleting it may delete data";
  if (!builtInGroup.test(groupOf(live))) return "it is a custom resource";

  const mark = Object.entries(keepMarks).find(([name, value]) =>
    [annotations?.[name], labels?.[name]].some((text) => text?.trim().toLowerCase() === value),
  );
  if (mark) return `it is marked ${mark.join(": ")}`;
  const [owner] = ownerReferences;
  if (owner) return `it belongs to ${owner.kind.toLowerCase()}/${owner.name}`;
  const other = managedFields.find(
    ({ manager, operation, subresource }) =>
      operation === "Apply" && !subresource && /^(helm|kustomize|argocd)/.test(manager),
  );
  if (other) return `${other.manager} manages it too`;
  if (!managedFields.some(({ manager }) => manager === fieldManager)) return "Slipway no longer manages it";
  const user = manifests.find((one) => one.metadata.namespace === live.metadata.namespace && uses(one, live));
  return user && `${nameOf(user)} still uses it`;
}

function uses(workload: KubeObject, object: KubeObject): boolean {
  const spec = podSpecOf(workload);
  if (!spec) return false;
  const used = [
    ...settingsUsedBy(workload),
    ...(spec.imagePullSecrets ?? []).map(({ name }) => ({ kind: "Secret", name })),
    { kind: "ServiceAccount", name: spec.serviceAccountName ?? "default" },
  ];
  return used.some(({ kind, name }) => isKind(object, "", kind) && name === object.metadata.name);
}

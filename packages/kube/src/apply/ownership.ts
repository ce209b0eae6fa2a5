import { isRecord } from "@slipway/core";
import { isKind, type KubeObject, type ManagedFields, valueAt } from "../objects.ts";

export const fieldManager = "slipway";

const lastApplied = "f:kubectl.kubernetes.io/last-applied-configuration";

/**
 * Whether an entry stands for an earlier apply of the same file. Its fields must become Slipway's,
 * or a key that is removed from the file would stay in the cluster. A rollback is Slipway's own Update.
 */
function isPredecessor({ manager, operation, subresource, fieldsV1 }: ManagedFields, isAdopted: boolean): boolean {
  if (subresource) return false;
  if (manager === "helm") return isAdopted;
  if (operation === "Apply") return manager === "kubectl";
  const wasAppliedByKubectl = valueAt(fieldsV1, "f:metadata", "f:annotations", lastApplied) !== undefined;
  return (
    manager === fieldManager ||
    manager === "kubectl-client-side-apply" ||
    (manager === "before-first-apply" && wasAppliedByKubectl)
  );
}

/** An apply of `stringData` is recorded under that name, but what the server stores is `data`. */
function withStoredFields({ "f:stringData": written, ...rest }: FieldSet): FieldSet {
  return written ? union(rest, { "f:data": written }) : rest;
}

export const isOurs = ({ manager, operation, subresource }: ManagedFields): boolean =>
  manager === fieldManager && operation === "Apply" && !subresource;

/**
 * The object's managed fields, with those of earlier applies merged into Slipway's. `undefined` if there is nothing to
 * merge.
 */
export function mergePredecessorFields(live: KubeObject, isAdopted = false): ManagedFields[] | undefined {
  const { managedFields = [] } = live.metadata;
  const predecessors = managedFields.filter((one) => isPredecessor(one, isAdopted));
  const ours = [...managedFields.filter(isOurs), ...predecessors];
  const [first] = ours;
  const isSecret = isKind(live, "", "Secret");
  if (!first || (predecessors.length === 0 && !(isSecret && first.fieldsV1?.["f:stringData"]))) return undefined;
  // Paths of different API versions cannot be mixed.
  const fields = fieldsOf(ours.filter(({ apiVersion }) => apiVersion === first.apiVersion));
  return [
    { ...first, manager: fieldManager, operation: "Apply", fieldsV1: isSecret ? withStoredFields(fields) : fields },
    ...managedFields.filter((one) => !ours.includes(one)),
  ];
}

/** The fields that others have set: controllers, injectors, and people with kubectl edit. */
export function fieldsOfOthers({ metadata: { managedFields = [] } }: KubeObject, isAdopted = false): FieldSet {
  return fieldsOf(
    managedFields.filter((one) => !isOurs(one) && !isPredecessor(one, isAdopted) && one.subresource !== "status"),
  );
}

export function fieldsOf(entries: ManagedFields[]): FieldSet {
  return entries.reduce<FieldSet>((all, one) => union(all, one.fieldsV1 ?? {}), {});
}

export type FieldSet = Record<string, unknown>;

/** An empty set means the field itself. In a set with children, the key "." means the field itself. */
export function union(a: FieldSet, b: FieldSet): FieldSet {
  const merge = (one: unknown, other: unknown): unknown => {
    if (!isRecord(one) || !isRecord(other)) return one ?? other;
    const [isLeaf, isOtherLeaf] = [one, other].map((set) => Object.keys(set).length === 0);
    return { ...(isLeaf !== isOtherLeaf && { ".": {} }), ...union(one, other) };
  };
  return Object.fromEntries(
    [...new Set([...Object.keys(a), ...Object.keys(b)])].map((key) => [key, merge(a[key], b[key])]),
  );
}

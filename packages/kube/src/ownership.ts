import { isRecord } from "@slipway/core";
import type { KubeObject, ManagedFields } from "./objects.ts";

export const fieldManager = "slipway";

const lastApplied = "f:kubectl.kubernetes.io/last-applied-configuration";

/**
 * Whether an entry stands for an earlier apply of the same file. Its fields must become Slipway's,
 * or a key that is removed from the file would stay in the cluster. A rollback is Slipway's own Update.
 */
function isPredecessor({ manager, operation, subresource, fieldsV1 }: ManagedFields): boolean {
  if (subresource) return false;
  if (operation === "Apply") return manager === "kubectl";
  const metadata = fieldsV1?.["f:metadata"];
  const wasAppliedByKubectl =
    isRecord(metadata) && isRecord(metadata["f:annotations"]) && lastApplied in metadata["f:annotations"];
  return (
    manager === fieldManager ||
    manager === "kubectl-client-side-apply" ||
    (manager === "before-first-apply" && wasAppliedByKubectl)
  );
}

const isOurs = ({ manager, operation, subresource }: ManagedFields): boolean =>
  manager === fieldManager && operation === "Apply" && !subresource;

/** The object's managed fields with its predecessors' merged into Slipway's; `undefined` if there are none. */
export function takenOver({ metadata: { managedFields = [] } }: KubeObject): ManagedFields[] | undefined {
  const predecessors = managedFields.filter(isPredecessor);
  const [first, ...rest] = [...managedFields.filter(isOurs), ...predecessors];
  if (!first || predecessors.length === 0) return undefined;
  // Paths of different API versions cannot be mixed.
  const fieldsV1 = rest
    .filter(({ apiVersion }) => apiVersion === first.apiVersion)
    .reduce((all, one) => union(all, one.fieldsV1 ?? {}), first.fieldsV1 ?? {});
  return [
    { ...first, manager: fieldManager, operation: "Apply", fieldsV1 },
    ...managedFields.filter((one) => !isOurs(one) && !isPredecessor(one)),
  ];
}

type FieldSet = Record<string, unknown>;

/** An empty set means the field itself; beside children, "." does. */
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

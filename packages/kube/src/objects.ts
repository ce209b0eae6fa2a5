// The parts of Kubernetes objects that Slipway reads. All other fields pass through untouched.

export interface Metadata {
  name: string;
  namespace?: string;
  uid?: string;
  generation?: number;
  resourceVersion?: string;
  creationTimestamp?: string | null;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  ownerReferences?: { uid: string }[];
  managedFields?: ManagedFields[];
}

export interface ManagedFields {
  manager: string;
  operation: "Apply" | "Update";
  apiVersion: string;
  subresource?: string;
  time?: string;
  fieldsV1?: Record<string, unknown>;
}

export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
  [field: string]: unknown;
}

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  lastUpdateTime?: string;
}

/** An object, and the file that it came from. */
export interface Manifest {
  object: KubeObject;
  file?: string;
}

export function groupOf({ apiVersion }: Pick<KubeObject, "apiVersion">): string {
  return apiVersion.includes("/") ? apiVersion.slice(0, apiVersion.indexOf("/")) : "";
}

export function isKind(object: KubeObject, group: string, ...kinds: string[]): boolean {
  return groupOf(object) === group && kinds.includes(object.kind);
}

export function isCrd(object: KubeObject): boolean {
  return isKind(object, "apiextensions.k8s.io", "CustomResourceDefinition");
}

/** "deployment/operator in acme" */
export function nameOf({ kind, metadata }: KubeObject): string {
  return `${kind.toLowerCase()}/${metadata.name}${metadata.namespace ? ` in ${metadata.namespace}` : ""}`;
}

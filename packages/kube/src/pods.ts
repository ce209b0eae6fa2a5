import { isRecord } from "@slipway/core";
import { isKind, type KubeObject, valueAt } from "./objects.ts";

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

export function podSpecOf(object: KubeObject): PodSpec | undefined {
  const spec = isKind(object, "", "Pod")
    ? object.spec
    : (valueAt(object.spec, "template", "spec") ?? valueAt(object.spec, "jobTemplate", "spec", "template", "spec"));
  return isRecord(spec) ? spec : undefined;
}

/** Malformed containers are left for the server to refuse. */
export function containersOf(spec: PodSpec | undefined): Container[] {
  return [spec?.initContainers, spec?.containers]
    .flat()
    .filter((one): one is Container => isRecord(one) && typeof one.image === "string");
}

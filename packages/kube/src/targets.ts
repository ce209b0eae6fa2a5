import { gather, listed, nearest, UsageError } from "@slipway/core";
import type { Cluster } from "./cluster.ts";
import type { Crd } from "./crds.ts";
import { groupOf, isCrd, type KubeObject, type Manifest, nameOf } from "./objects.ts";

interface Resource {
  name: string;
  kind: string;
  namespaced: boolean;
}

/** A manifest whose namespace and place in the API are settled. */
export interface Target extends Manifest {
  plural: string;
}

export function coreTarget(kind: string, name: string, namespace: string | undefined, fields: object = {}): Target {
  return {
    plural: `${kind.toLowerCase()}s`,
    object: { apiVersion: "v1", kind, metadata: { name, namespace }, ...fields },
  };
}

export function apiPath(apiVersion: string): string {
  return `${apiVersion.includes("/") ? "/apis" : "/api"}/${apiVersion}`;
}

export function pathOf({ object, plural }: Target): string {
  const { name, namespace } = object.metadata;
  return `${apiPath(object.apiVersion)}${namespace ? `/namespaces/${encodeURIComponent(namespace)}` : ""}/${plural}/${encodeURIComponent(name)}`;
}

export async function servedResources(cluster: Cluster, apiVersion: string): Promise<Resource[]> {
  const list = await cluster.find<{ resources?: Resource[] }>(apiPath(apiVersion));
  return list?.resources?.filter(({ name }) => !name.includes("/")) ?? [];
}

/** The CRD among the manifests that defines this object's kind. */
export function definitionOf(object: KubeObject, manifests: Manifest[]): Crd | undefined {
  const defines = (crd: Partial<Crd>): boolean =>
    crd.spec?.group === groupOf(object) &&
    (crd.spec.names as Partial<Crd["spec"]["names"]> | undefined)?.kind === object.kind;
  return manifests.map((one) => one.object).find((one): one is Crd => isCrd(one) && defines(one));
}

/** Like `kubectl --namespace`, a given namespace is the default, and an object that names another is refused. */
export async function locate(
  cluster: Cluster,
  manifests: Manifest[],
  namespace: string | undefined,
): Promise<Target[]> {
  const versions = [...new Set(manifests.map(({ object }) => object.apiVersion))];
  const served = new Map(
    await gather(versions.map(async (version) => [version, await servedResources(cluster, version)] as const)),
  );
  const crds = manifests.filter(({ object }) => isCrd(object));
  const seen = new Map<string, Manifest>();

  const place = ({ object, file }: Manifest): Target => {
    const resources = served.get(object.apiVersion) ?? [];
    const crd = definitionOf(object, crds);
    const resource = crd
      ? { name: crd.spec.names.plural, namespaced: crd.spec.scope !== "Cluster" }
      : resources.find(({ kind }) => kind === object.kind);
    if (!resource) {
      const meant = nearest(
        object.kind,
        resources.map(({ kind }) => kind.toLowerCase()),
      );
      const fix = meant
        ? `Did you mean ${resources.find(({ kind }) => kind.toLowerCase() === meant)?.kind ?? ""}?`
        : "If it is a custom resource, apply its CRD first.";
      throw new UsageError({
        message: `The cluster serves no kind ${object.kind} in ${object.apiVersion}.`,
        fix,
        file,
      });
    }
    const own = object.metadata.namespace || undefined;
    if (resource.namespaced && own && namespace && own !== namespace) {
      throw new UsageError({
        message: `${nameOf(object)} is not in ${namespace}, which namespace names.`,
        fix: "Make the two agree, or leave namespace unset.",
        file,
      });
    }
    const placed = structuredClone(object);
    placed.metadata.namespace = resource.namespaced ? (own ?? namespace ?? cluster.defaultNamespace) : undefined;

    const identity = `${groupOf(object)} ${nameOf(placed)}`;
    const twin = seen.get(identity);
    if (twin)
      throw new UsageError({
        message: `${nameOf(placed)} is defined twice, in ${listed([...new Set([twin.file ?? "", file ?? ""])])}.`,
        file,
      });
    seen.set(identity, { object, file });
    return { object: placed, file, plural: resource.name };
  };
  return gather(manifests.map((manifest) => Promise.resolve(manifest).then(place)));
}

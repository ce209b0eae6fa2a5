import { gather, UsageError } from "@slipway/core";
import { apply, dryRun, Refusal } from "./apply.ts";
import type { Change } from "./changes.ts";
import { ApiError, type Cluster } from "./cluster.ts";
import type { Crd } from "./crds.ts";
import { isCrd, isKind, type KubeObject, nameOf } from "./objects.ts";
import { podSpecOf } from "./pods.ts";
import { waitUntilServed } from "./served.ts";
import { coreTarget, definitionOf, pathOf, type Target } from "./targets.ts";

const isNamespace = (object: KubeObject): boolean => isKind(object, "", "Namespace");

/** Each stage needs the ones before it. Webhooks come last, or they would be called before their server is deployed. */
const stages: ((object: KubeObject) => boolean)[] = [
  (object) => isNamespace(object) || isCrd(object),
  (object) =>
    isKind(object, "", "ServiceAccount", "Secret", "ConfigMap") ||
    isKind(object, "rbac.authorization.k8s.io", "Role", "ClusterRole"),
  (object) => !podSpecOf(object) && !object.kind.endsWith("WebhookConfiguration"),
  (object) => podSpecOf(object) !== undefined,
  () => true,
];

/** Dry-runs all that can be before the first write, and says what would change. */
export async function rehearse(cluster: Cluster, targets: Target[]): Promise<Change[]> {
  const absent = await absentNamespaces(cluster, targets);
  const definitions = await gather(
    targets.filter(({ object }) => isCrd(object)).map((target) => dryRun(cluster, target)),
  );
  const changing = definitions.filter(({ action }) => action !== "unchanged").map(({ target }) => target);

  const rehearseOne = async (target: Target): Promise<Change> => {
    const { object } = target;
    const created: Change = { target, action: "created", after: object };
    if (definitionOf(object, changing)) {
      // The server would judge it by a schema that is about to be replaced.
      const before = await cluster.find<KubeObject>(pathOf(target));
      return before ? { ...created, action: "configured", before } : created;
    }
    const isHomeless = absent.has(object.metadata.namespace);
    // In another namespace, a misspelt field or a bad value is refused all the same.
    const probe = isHomeless
      ? { ...target, object: { ...object, metadata: { ...object.metadata, namespace: "default" } } }
      : target;
    try {
      const change = await dryRun(cluster, probe);
      return isHomeless ? created : change;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (isHomeless && (error.status === 403 || /immutable/.test(error.message))) return created;
      // Such as a binding whose role, or a pod whose service account, is among the manifests.
      const lacking = /"([^"]+)" not found/.exec(error.message)?.[1];
      if (targets.some((other) => other !== target && other.object.metadata.name === lacking)) return created;
      throw error.about(target);
    }
  };
  return [...definitions, ...(await gather(targets.filter(({ object }) => !isCrd(object)).map(rehearseOne)))];
}

/** Applies in stages. `onChange` hears of each write, also when a later one fails. */
export async function applyAll(cluster: Cluster, targets: Target[], onChange: (change: Change) => void): Promise<void> {
  const staged = Map.groupBy(targets, ({ object }) => stages.findIndex((isIn) => isIn(object)));
  for (const [, stage] of [...staged].sort(([a], [b]) => a - b)) {
    const changes = await gather(
      stage.map(async (target) => {
        const change = await apply(cluster, target);
        onChange(change);
        return change;
      }),
    );
    const crds = changes.map(({ after }) => after).filter((object): object is Crd => isCrd(object));
    await waitUntilServed(cluster, crds);
  }
}

/** The namespaces that the manifests will create. One that is needed, absent and not among them is a mistake. */
async function absentNamespaces(cluster: Cluster, targets: Target[]): Promise<Set<string | undefined>> {
  const declared = new Set(
    targets.filter(({ object }) => isNamespace(object)).map(({ object }) => object.metadata.name),
  );
  const users = Map.groupBy(targets, ({ object }) => object.metadata.namespace);
  const absent = await gather(
    [...users].map(async ([name, [first]]) => {
      if (name === undefined || !first) return [];
      // An account that is confined to its namespace may not read the Namespace itself.
      const exists = await cluster.find(pathOf(coreTarget("Namespace", name, undefined))).catch((error: unknown) => {
        if (error instanceof ApiError && error.status === 403) return true;
        throw error;
      });
      if (exists) return [];
      if (declared.has(name)) return [name];
      throw new UsageError({
        message: `${nameOf(first.object)}: there is no such namespace.`,
        fix: "Add a Namespace to the manifests, or create it.",
        file: first.file,
      });
    }),
  );
  return new Set(absent.flat());
}

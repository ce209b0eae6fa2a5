import { retry } from "@slipway/core";
import { omitInjectedBundles } from "../webhooks/ca-bundles.ts";
import { type Change, changeOf } from "./changes.ts";
import { ApiError, hasStatus } from "../client/api-error.ts";
import type { Cluster } from "../client/cluster.ts";
import type { KubeObject } from "../objects.ts";
import { overlay, resetParent } from "./overlay.ts";
import { fieldManager, fieldsOfOthers, mergePredecessorFields } from "./ownership.ts";
import { explainRefusal } from "./refusal.ts";
import { immutableFields, isDuplicateListKey } from "./server-messages.ts";
import { collectionOf, pathOf, type Target } from "./targets.ts";

type Query = Record<string, string>;

const strict = { fieldValidation: "Strict" };

/** Server-side apply. Client-side apply keeps a copy in an annotation, and real CRDs are too large for that. */
function send(cluster: Cluster, target: Target, query: Query): Promise<KubeObject> {
  return cluster.json({
    method: "PATCH",
    path: pathOf(target),
    query: { fieldManager, force: "true", ...strict, ...query },
    contentType: "application/apply-patch+yaml",
    body: target.object,
  });
}

export function replace(cluster: Cluster, target: Target, object: unknown, query: Query = {}): Promise<KubeObject> {
  return cluster.json({ method: "PUT", path: pathOf(target), query: { fieldManager, ...query }, body: object });
}

export function create(cluster: Cluster, target: Target, query: Query = {}): Promise<KubeObject> {
  const path = collectionOf(target);
  return cluster.json({ method: "POST", path, query: { fieldManager, ...query }, body: target.object });
}

/** Repeats a read and a conditional write while controllers change the object in between. */
export function retryOnConflict<T>(cluster: Cluster, attempt: () => Promise<T>): Promise<T> {
  return retry(cluster.context, { attempts: 8, firstDelayMs: 20, when: (error) => hasStatus(error, 409) }, attempt);
}

export function dryRun(cluster: Cluster, target: Target): Promise<Change> {
  return explainRefusal(target, async () => {
    const before = await cluster.find<KubeObject>(pathOf(target));
    return changeOf(target, before, await write(cluster, target, before, { dryRun: "All" }));
  });
}

export function apply(cluster: Cluster, target: Target): Promise<Change> {
  return explainRefusal(target, async () => {
    const before = await takeOver(cluster, target);
    const after = await write(cluster, target, before, {});
    if (!mergePredecessorFields(after, target.isAdopted)) return changeOf(target, before, after);
    // An object that is older than managed fields gets its first entries only with this write.
    await takeOver(cluster, target);
    return changeOf(target, before, await write(cluster, target, after, {}));
  });
}

/**
 * Server-side apply cannot do everything that `kubectl apply` does. It refuses a list that has one key twice. It also
 * keeps defaults and other managers' fields that conflict with a change, such as `rollingUpdate` with the strategy
 * `Recreate`.
 */
async function write(cluster: Cluster, given: Target, live: KubeObject | undefined, query: Query): Promise<KubeObject> {
  const target = { ...given, object: omitInjectedBundles(given.object, live) };
  try {
    return await send(cluster, target, query);
  } catch (error) {
    if (error instanceof ApiError && isDuplicateListKey(error))
      return live ? update(cluster, target, query) : create(cluster, target, { ...strict, ...query });
    if (!live || !hasStatus(error, 422) || immutableFields(error).length > 0) throw error;
    return update(cluster, target, query).catch((second: unknown) => {
      throw hasStatus(second, 403, 422) ? error : second;
    });
  }
}

/** Replaces the whole object. Keeps the fields of other managers, unless they conflict with the manifest. */
function update(cluster: Cluster, target: Target, query: Query): Promise<KubeObject> {
  return retryOnConflict(cluster, async () => {
    const live = await cluster.json<KubeObject>({ path: pathOf(target) });
    const always = { "f:resourceVersion": {}, "f:finalizers": {}, "f:ownerReferences": {} };
    const withOthers = overlay(target.object, live, fieldsOfOthers(live, target.isAdopted));
    const whole = structuredClone(overlay(withOthers, live, { "f:metadata": always }));
    const put = (): Promise<KubeObject> => replace(cluster, target, whole, { ...strict, ...query });
    return put().catch((error: unknown) => {
      if (!hasStatus(error, 422)) throw error;
      for (const { field = "" } of error.causes) resetParent(whole, target.object, field);
      return put();
    });
  });
}

/** Makes Slipway the manager of the fields of earlier applies. Returns the object as it was before. */
function takeOver(cluster: Cluster, target: Target): Promise<KubeObject | undefined> {
  return retryOnConflict(cluster, async () => {
    const live = await cluster.find<KubeObject>(pathOf(target));
    const managedFields = live && mergePredecessorFields(live, target.isAdopted);
    if (managedFields) await setManagedFields(cluster, pathOf(target), { ...live.metadata, managedFields });
    return live;
  });
}

/** Refused with 409 if the object has changed since `resourceVersion`, if that is given. */
export async function setManagedFields(
  cluster: Cluster,
  path: string,
  { managedFields, resourceVersion }: KubeObject["metadata"],
): Promise<void> {
  const body = [
    { op: "replace", path: "/metadata/managedFields", value: managedFields },
    ...(resourceVersion ? [{ op: "replace", path: "/metadata/resourceVersion", value: resourceVersion }] : []),
  ];
  await cluster.text({
    method: "PATCH",
    path,
    query: { fieldManager },
    contentType: "application/json-patch+json",
    body,
  });
}

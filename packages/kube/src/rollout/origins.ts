// A deploy that was cancelled or killed has changed objects, but has not shown that they work. The next deploy takes
// those changes as its own: it judges their pods, and undoes them if it fails.
import { isDeepStrictEqual } from "node:util";
import { gather, isRecord } from "@slipway/core";
import { type Change, changeOf, hasNewPods } from "../apply/changes.ts";
import { fieldManager } from "../apply/ownership.ts";
import { pathOf } from "../apply/targets.ts";
import type { Cluster } from "../client/cluster.ts";
import { identityOf, type KubeObject, type ManagedFields } from "../objects.ts";
import { isWebhookConfiguration } from "../webhooks/kinds.ts";

/** An object as it was before a deploy. */
export interface Origin {
  plural: string;
  /** Only names the object. */
  object: KubeObject;
  /** Unset if it did not exist. */
  before?: KubeObject;
}

/** By the object's identity. */
export type Origins = ReadonlyMap<string, Origin>;

/** Whether no finished deploy has seen this workload's pods start. */
export function hasUnprovenPods(change: Change, origins: Origins): boolean {
  const origin = origins.get(identityOf(change.after));
  return hasNewPods(change) || (origin !== undefined && hasNewPods({ ...change, before: origin.before }));
}

/** Changes the list in place, so that a rollback goes back to the origins. */
export async function includeOrigins(cluster: Cluster, changes: Change[], origins: Origins): Promise<void> {
  const own = new Map(changes.map((change) => [identityOf(change.after), change]));
  const include = async ([identity, { before, ...target }]: [string, Origin]): Promise<void> => {
    const change = own.get(identity);
    const live = change?.after ?? (await cluster.find<KubeObject>(pathOf(target)));
    const isWebhook = isWebhookConfiguration(target.object);
    if (!live && before && isWebhook) changes.push({ target, action: "pruned", before, after: before });
    if (!live || change?.action === "pruned") return;
    if (before ? before.metadata.uid !== live.metadata.uid : !isWebhook) return;
    if (!change && before && isChangedOnlyByOthers(before, live)) return;
    // Whether the manifest sets the replicas decides whether a rollback resets them.
    const spec = isRecord(live.spec) && setsReplicas(live) ? { replicas: live.spec.replicas } : {};
    const whole = changeOf(change?.target ?? { ...target, object: { ...target.object, spec } }, before, live);
    if (change) Object.assign(change, { before, action: whole.action });
    else if (whole.action !== "unchanged") changes.push(whole);
  };
  await gather([...origins].map(include));
}

const entriesOf = ({ metadata }: KubeObject, isOurs: boolean): ManagedFields[] =>
  (metadata.managedFields ?? []).filter((one) => !one.subresource && (one.manager === fieldManager) === isOurs);

const setsReplicas = (live: KubeObject): boolean =>
  entriesOf(live, true).some(({ fieldsV1 }) => isRecord(fieldsV1?.["f:spec"]) && "f:replicas" in fieldsV1["f:spec"]);

/** The unfinished deploy did not get as far as this object, and someone has edited it since. */
function isChangedOnlyByOthers(before: KubeObject, live: KubeObject): boolean {
  const timesOf = (object: KubeObject): unknown[] => entriesOf(object, true).map(({ time }) => time);
  return (
    isDeepStrictEqual(timesOf(before), timesOf(live)) &&
    !isDeepStrictEqual(entriesOf(before, false), entriesOf(live, false))
  );
}

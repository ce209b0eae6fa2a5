// A leftover is an object that an earlier revision applied, and that is not in the manifests now.
import { causeOf, gather, type Problem } from "@slipway/core";
import type { Change } from "../apply/changes.ts";
import { remove } from "../apply/remove.ts";
import type { Target } from "../apply/targets.ts";
import { ApiError, ignoreStatus } from "../client/api-error.ts";
import type { Cluster } from "../client/cluster.ts";
import { identityOf, type KubeObject, nameOf, referenceTo } from "../objects.ts";
import { isWorkload } from "../rollout/rollout.ts";
import type { App, Content, Entry } from "./format.ts";
import { readLiveObjects } from "./live-objects.ts";
import { findReasonToKeep } from "./prune-rules.ts";
import { History, UnreadableHistory } from "./store.ts";

export interface Leftover extends Entry {
  /** Unset if it cannot be read. */
  live?: KubeObject;
  /** Why it is not pruned. It completes "because". */
  keptBecause?: string;
}

/** All that the app may have in the cluster after this revision. */
export function inventoryOf({ objects, leftovers, result }: Content): Entry[] {
  return [...objects, ...leftovers].map(({ plural, object, uid }) => ({
    plural,
    object: referenceTo(object),
    uid: result[identityOf(object)]?.uid ?? uid,
  }));
}

/** The leftovers that still exist. An object that someone has created again under the same name is not the app's. */
export async function findLeftovers(cluster: Cluster, last: Content, staying: KubeObject[]): Promise<Leftover[]> {
  const wanted = new Set(staying.map(identityOf));
  const gone = inventoryOf(last).filter(({ object }) => !wanted.has(identityOf(object)));
  const found = await readLiveObjects(cluster, gone);
  return gone.flatMap((entry): Leftover[] => {
    const live = found.get(identityOf(entry.object));
    if (live instanceof ApiError) return [{ ...entry, keptBecause: `it cannot be read: ${live.message}` }];
    if (!live || live.metadata.deletionTimestamp) return [];
    // A killed deploy could not note the UIDs of what it created.
    const isOurs = entry.uid
      ? entry.uid === live.metadata.uid
      : (live.metadata.creationTimestamp ?? "") >= last.createdAt;
    return isOurs ? [{ ...entry, uid: live.metadata.uid, live, keptBecause: findReasonToKeep(live, staying) }] : [];
  });
}

/** Adds the reasons to keep that come from outside the object. `wants` says which of them the user wants pruned. */
export async function decidePruning(
  cluster: Cluster,
  app: App,
  { leftovers, staying, wants }: { leftovers: Leftover[]; staying: KubeObject[]; wants: (one: KubeObject) => boolean },
): Promise<Leftover[]> {
  const isEmpty = leftovers.some(({ object }) => isWorkload(object)) && !staying.some(isWorkload);
  const isCandidate = leftovers.some(({ object, keptBecause }) => !keptBecause && wants(object));
  const owners = isCandidate && !isEmpty ? await findOtherOwners(cluster, app) : new Map<string, App>();
  const reasonFor = ({ object }: Leftover): string | undefined => {
    if (!wants(object)) return "`prune` is off";
    if (isEmpty) return "the manifests have no workload left, which looks like a mistake";
    const owner = owners.get(identityOf(object));
    return owner && `the app ${owner.name} in ${owner.namespace} applies it now`;
  };
  return leftovers.map((one) => ({ ...one, keptBecause: one.keptBecause ?? reasonFor(one) }));
}

/** An object may have moved to the manifests of another app. It keeps its UID there. */
async function findOtherOwners(cluster: Cluster, app: App): Promise<Map<string, App>> {
  const everywhere = await History.listApps(cluster, undefined).catch(ignoreStatus(403));
  const others = (everywhere ?? (await History.listApps(cluster, app.namespace))).filter(
    ({ name, namespace }) => name !== app.name || namespace !== app.namespace,
  );
  const objectsOf = async (other: App): Promise<[string, App][]> => {
    try {
      const history = await History.read(cluster, other);
      const [newest] = history.revisions;
      return (newest ? (await history.load(newest)).objects : []).map(({ object }) => [identityOf(object), other]);
    } catch (error) {
      if (!(error instanceof UnreadableHistory || error instanceof ApiError)) throw error;
      cluster.context.log.warn(`Pruning cannot take the app ${other.name} into account: ${error.message}`);
      return [];
    }
  };
  return new Map((await gather(others.map(objectsOf))).flat());
}

export const targetOfLeftover = ({ plural, object, live }: Leftover): Target => ({ plural, object: live ?? object });

/** Workloads go first, so that no pod loses its settings or its account while it runs. */
export async function prune(
  cluster: Cluster,
  leftovers: Leftover[],
  isDryRun: boolean,
): Promise<{ changes: Change[]; problems: Problem[] }> {
  const outcome = { changes: [] as Change[], problems: [] as Problem[] };
  const pruneOne = async (leftover: Leftover): Promise<void> => {
    const target = targetOfLeftover(leftover);
    try {
      await remove(cluster, target, target.object, isDryRun);
      outcome.changes.push({ target, action: "pruned", before: target.object, after: target.object });
    } catch (error) {
      cluster.context.signal.throwIfAborted();
      leftover.keptBecause = "it could not be deleted";
      outcome.problems.push({
        message: `${nameOf(target.object)} could not be pruned: ${causeOf(error)}`,
        fix: "The deploy itself is not affected. The next one tries to prune the object again.",
      });
    }
  };
  for (const isFirst of [true, false])
    await gather(leftovers.filter(({ object }) => isWorkload(object) === isFirst).map(pruneOne));
  return outcome;
}

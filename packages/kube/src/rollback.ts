import { isDeepStrictEqual } from "node:util";
import { causeOf, isRecord, listed, type Problem } from "@slipway/core";
import { replace, retryOnConflict } from "./apply.ts";
import { type Change, contentOf } from "./changes.ts";
import type { Cluster } from "./cluster.ts";
import { isCrd, isKind, type KubeObject, nameOf } from "./objects.ts";
import { isReady, podsOf } from "./revision.ts";
import { isWorkload, type Workload } from "./rollout.ts";
import { withoutSecretData } from "./secret-data.ts";
import { pathOf } from "./targets.ts";
import { waitForRollouts } from "./wait.ts";

export interface RolledBack {
  restored: Change[];
  /** What was and was not restored, in sentences. */
  notes: string[];
  problems: Problem[];
}

/** Restores what the deploy updated. A CRD and the pull secret stay new, and nothing is deleted. */
export async function rollBack(
  cluster: Cluster,
  changes: Change[],
  options: { pullSecret?: string; timeoutMs: number },
): Promise<RolledBack> {
  const stays = ({ after }: Change): boolean =>
    isCrd(after) || (isKind(after, "", "Secret") && after.metadata.name === options.pullSecret);
  const updated = changes.filter((change) => change.action === "configured" && !stays(change));
  const outcome: RolledBack = { restored: [], notes: [], problems: [] };
  if (updated.length === 0) return { ...outcome, notes: ["There was nothing to roll back."] };

  cluster.context.log.info("Rolling back");
  const undone: Change[] = [];
  // In the order of the deploy, so that old pods start with their old settings.
  for (const change of updated) {
    const { object, file } = change.target;
    try {
      const after = await retryOnConflict(cluster, () => restore(cluster, change));
      if (!after) outcome.notes.push(`${nameOf(object)} was not restored, as someone has changed it since.`);
      else {
        outcome.restored.push(change);
        undone.push({ ...change, before: change.after, after });
      }
    } catch (error) {
      outcome.problems.push({
        message: `${nameOf(object)} could not be restored: ${withoutSecretData(object, causeOf(error))}`,
        file,
      });
    }
  }
  if (undone.length === 0) return outcome;

  const stuck = await Promise.all(undone.map(async (change) => ({ change, pods: await stuckPods(cluster, change) })));
  for (const { pods, change } of stuck.filter((one) => one.pods.length > 0)) {
    const { object } = change.target;
    outcome.problems.push({
      message: `${nameOf(object)} is restored, but a StatefulSet does not replace a pod that never became ready, and Slipway deletes nothing.`,
      fix: `Run: kubectl delete pod --namespace ${object.metadata.namespace ?? ""} ${pods.join(" ")}`,
    });
  }
  const failures = await waitForRollouts(
    cluster,
    stuck.filter(({ pods }) => pods.length === 0).map(({ change }) => change),
    options.timeoutMs,
  );
  outcome.problems.push(
    ...failures.map((problem) => ({ ...problem, message: `After the rollback, ${problem.message}` })),
  );
  outcome.notes.unshift(
    `The previous revision was restored: ${listed(undone.map(({ target }) => nameOf(target.object)))}.`,
  );
  return outcome;
}

/** `undefined` if the object is no longer as the deploy left it. */
async function restore(cluster: Cluster, { target, before, after }: Change): Promise<KubeObject | undefined> {
  const current = await cluster.find<KubeObject>(pathOf(target));
  // Where the file names no replicas, they are an autoscaler's to change.
  const isScaledByOthers =
    isRecord(current?.spec) &&
    "replicas" in current.spec &&
    isRecord(target.object.spec) &&
    !("replicas" in target.object.spec);
  const scaled = (object: KubeObject): KubeObject =>
    isScaledByOthers && isRecord(object.spec) && replicasOf(current) !== replicasOf(after)
      ? { ...object, spec: { ...object.spec, replicas: replicasOf(current) } }
      : object;
  if (!before || !current || !isDeepStrictEqual(contentOf(current), contentOf(scaled(after)))) return undefined;
  return replace(cluster, target, {
    ...scaled(before),
    metadata: { ...before.metadata, resourceVersion: current.metadata.resourceVersion },
  });
}

const replicasOf = (object: KubeObject | undefined): unknown =>
  isRecord(object?.spec) ? object.spec.replicas : undefined;

async function stuckPods(cluster: Cluster, { after }: Change): Promise<string[]> {
  if (!isWorkload(after) || after.kind !== "StatefulSet" || after.spec.podManagementPolicy === "Parallel") return [];
  const { currentRevision }: Workload["status"] = after.status ?? {};
  const pods = await podsOf(cluster, after).catch(() => []);
  return pods
    .filter((pod) => !isReady(pod) && pod.metadata.labels?.["controller-revision-hash"] !== currentRevision)
    .map(({ metadata }) => metadata.name);
}

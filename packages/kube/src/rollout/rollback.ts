import { isDeepStrictEqual } from "node:util";
import { causeOf, isRecord, listed, type Problem } from "@slipway/core";
import { create, replace, retryOnConflict, setManagedFields } from "../apply/apply.ts";
import { withInjectedBundles } from "../webhooks/ca-bundles.ts";
import { type Change, contentOf } from "../apply/changes.ts";
import type { Cluster } from "../client/cluster.ts";
import { isHook } from "../manifests/hooks.ts";
import { isCrd, isKind, type KubeObject, nameOf } from "../objects.ts";
import { retryUntilAnswered } from "../webhooks/own-webhooks.ts";
import { explainRefusal } from "../apply/refusal.ts";
import { remove } from "../apply/remove.ts";
import { isReady, listPods } from "./revision.ts";
import { isWorkload, type Workload } from "./rollout.ts";
import { withoutSecretData } from "../apply/secret-data.ts";
import { pathOf, type Target } from "../apply/targets.ts";
import { type Surroundings, waitForRollouts } from "./wait.ts";
import { isWebhookConfiguration } from "../webhooks/kinds.ts";

export interface RollbackOptions {
  pullSecret?: string;
  timeoutMs: number;
}

type Rollback = RollbackOptions & Surroundings & { resources: Target[] };

export interface RolledBack {
  /** What was and was not restored, in sentences. */
  notes: string[];
  problems: Problem[];
  /** The objects that the deploy changed are as they were before it. */
  isRestored?: boolean;
}

/** Deletes the webhook configurations that this deploy created. If no pod answers them, they block other requests. */
export async function removeNewWebhooks(cluster: Cluster, changes: Change[]): Promise<RolledBack> {
  const outcome: RolledBack = { notes: [], problems: [] };
  for (const change of changes.filter(({ action, after }) => action === "created" && isWebhookConfiguration(after))) {
    try {
      await remove(cluster, change.target, change.after);
      change.action = "removed";
      outcome.notes.push(`${nameOf(change.after)} was removed again, so that it blocks nothing.`);
    } catch (error) {
      outcome.problems.push({
        message: `${nameOf(change.after)} could not be removed, and may block requests: ${causeOf(error)}`,
      });
    }
  }
  return outcome;
}

/**
 * Restores what the deploy updated, and marks those changes. A CRD, a hook, a Job that was replaced and the pull secret
 * stay new. `resources` are the operator's own custom resources.
 */
export function rollBack(cluster: Cluster, changes: Change[], options: Rollback): Promise<RolledBack> {
  return cluster.withDeadline(options.timeoutMs, () => restoreAll(cluster, changes, options));
}

async function restoreAll(cluster: Cluster, changes: Change[], options: Rollback): Promise<RolledBack> {
  const stays = ({ after }: Change): boolean =>
    isCrd(after) || isHook(after) || (isKind(after, "", "Secret") && after.metadata.name === options.pullSecret);
  const updated = changes.filter((change) => change.action === "configured" && !stays(change));
  const crds = changes
    .filter(({ action, after }) => action === "configured" && isCrd(after))
    .map(({ after }) => after.metadata.name);
  const kept = crds.length > 0 ? [`A rollback never reverts a CRD, so the change to ${listed(crds)} stays.`] : [];
  if (updated.length === 0)
    return { problems: await restorePruned(cluster, changes), notes: ["There was nothing to roll back.", ...kept] };

  cluster.context.log.info("Rolling back");
  // The older operator does not serve them.
  const outcome = await removeNewWebhooks(cluster, updated.some(({ after }) => isWorkload(after)) ? changes : []);
  const undone: Change[] = [];
  const undo = async (change: Change, attempt: <T>(work: () => Promise<T>) => Promise<T>): Promise<void> => {
    const { object, file } = change.target;
    try {
      const after = await attempt(() =>
        explainRefusal(change.target, () => retryOnConflict(cluster, () => restore(cluster, change))),
      );
      if (!after)
        outcome.notes.push(
          `${nameOf(object)} was not restored, as someone has changed it since: a person, a controller or a hook.`,
        );
      else {
        undone.push({ ...change, before: change.after, after });
        change.action = "restored";
      }
    } catch (error) {
      outcome.problems.push({
        message: `${nameOf(object)} could not be restored: ${withoutSecretData(object, causeOf(error))}`,
        file,
      });
    }
  };

  await options.own.endBypass();
  const {
    resources = [],
    webhooks = [],
    rest = [],
  } = Object.groupBy(updated, ({ target }) => {
    if (options.resources.includes(target)) return "resources";
    return isWebhookConfiguration(target.object) ? "webhooks" : "rest";
  });
  // The rest is in the order of the deploy, so that old pods start with their old settings.
  for (const change of [...webhooks, ...rest]) await undo(change, (work) => options.own.bypassing(change.target, work));
  outcome.problems.push(...(await waitForRestored(cluster, undone, options)));
  outcome.problems.push(...(await restorePruned(cluster, changes)));
  for (const change of resources) await undo(change, (work) => retryUntilAnswered(cluster, options.timeoutMs, work));

  outcome.isRestored = undone.length === updated.length && outcome.problems.length === 0;
  outcome.notes.push(...kept);
  if (undone.length > 0)
    outcome.notes.unshift(
      `The previous revision was restored: ${listed(undone.map(({ target }) => nameOf(target.object)))}.`,
    );
  return outcome;
}

/** Only webhook configurations are pruned before a deploy has succeeded. */
async function restorePruned(cluster: Cluster, changes: Change[]): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const change of changes.filter(({ action }) => action === "pruned")) {
    const { target, after } = change;
    const metadata = { ...after.metadata, uid: undefined, resourceVersion: undefined };
    try {
      change.after = await create(cluster, { ...target, object: { ...after, metadata } });
      Object.assign(change, { action: "restored", before: undefined });
    } catch (error) {
      problems.push({ message: `${nameOf(after)} was pruned, and could not be restored: ${causeOf(error)}` });
    }
  }
  return problems;
}

async function waitForRestored(
  cluster: Cluster,
  undone: Change[],
  options: RollbackOptions & Surroundings,
): Promise<Problem[]> {
  const all = await Promise.all(undone.map(async (change) => ({ change, pods: await findStuckPods(cluster, change) })));
  const stuck = all
    .filter(({ pods }) => pods.length > 0)
    .map(({ pods, change: { after } }) => ({
      message: `${nameOf(after)} is restored, but a StatefulSet does not replace a pod that never became ready, and Slipway does not delete pods.`,
      fix: `Run: kubectl delete pod --namespace ${after.metadata.namespace ?? ""} ${pods.join(" ")}`,
    }));
  const rolling = all.filter(({ pods }) => pods.length === 0).map(({ change }) => change);
  const failures = await waitForRollouts(cluster, rolling, options.timeoutMs, options);
  return [...stuck, ...failures.map((problem) => ({ ...problem, message: `After the rollback, ${problem.message}` }))];
}

/** `undefined` if the object is no longer as the deploy left it. */
async function restore(cluster: Cluster, { target, before, after }: Change): Promise<KubeObject | undefined> {
  const current = await cluster.find<KubeObject>(pathOf(target));
  // If the manifest sets no replicas, an autoscaler may change them.
  const isScaledByOthers =
    isRecord(current?.spec) &&
    "replicas" in current.spec &&
    isRecord(target.object.spec) &&
    !("replicas" in target.object.spec);
  const scaled = (object: KubeObject): KubeObject =>
    isScaledByOthers && isRecord(object.spec) && replicasOf(current) !== replicasOf(after)
      ? { ...object, spec: { ...object.spec, replicas: replicasOf(current) } }
      : object;
  if (
    !before ||
    !current ||
    !isDeepStrictEqual(contentOf(current), contentOf(withInjectedBundles(scaled(after), current)))
  )
    return undefined;
  const restored = await replace(cluster, target, {
    ...withInjectedBundles(scaled(before), current),
    metadata: { ...before.metadata, resourceVersion: current.metadata.resourceVersion },
  });
  // Helm must own the fields again, or its next upgrade would fail with a conflict.
  const { managedFields } = before.metadata;
  if (target.isAdopted && managedFields)
    await setManagedFields(cluster, pathOf(target), { name: before.metadata.name, managedFields });
  return restored;
}

const replicasOf = (object: KubeObject | undefined): unknown =>
  isRecord(object?.spec) ? object.spec.replicas : undefined;

async function findStuckPods(cluster: Cluster, { after }: Change): Promise<string[]> {
  if (!isWorkload(after) || after.kind !== "StatefulSet" || after.spec.podManagementPolicy === "Parallel") return [];
  const { currentRevision }: Workload["status"] = after.status ?? {};
  const pods = await listPods(cluster, after).catch(() => []);
  return pods
    .filter((pod) => !isReady(pod) && pod.metadata.labels?.["controller-revision-hash"] !== currentRevision)
    .map(({ metadata }) => metadata.name);
}

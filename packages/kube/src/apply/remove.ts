import { Failure } from "@slipway/core";
import { ignoreStatus } from "../client/api-error.ts";
import type { Cluster } from "../client/cluster.ts";
import { argumentsFor, type KubeObject, nameOf } from "../objects.ts";
import { explainRefusal } from "./refusal.ts";
import { pathOf, type Target } from "./targets.ts";

const timeoutMs = 60_000;

/**
 * Deletes the object by its UID, so never a newer object with the same name. Without `propagationPolicy`, a Job's pods
 * would stay.
 */
export async function remove(cluster: Cluster, target: Target, live: KubeObject, isDryRun = false): Promise<void> {
  const { uid } = live.metadata;
  const body = { preconditions: { uid }, propagationPolicy: "Background", dryRun: isDryRun ? ["All"] : [] };
  await explainRefusal(target, () =>
    cluster.text({ method: "DELETE", path: pathOf(target), body }).catch(ignoreStatus(404, 409)),
  );
}

/** Like `remove`, and waits until the object is gone. */
export async function removeAndWait(cluster: Cluster, target: Target, live: KubeObject): Promise<void> {
  await remove(cluster, target, live);
  const deadline = Date.now() + timeoutMs;
  while ((await cluster.find<KubeObject>(pathOf(target)))?.metadata.uid === live.metadata.uid) {
    if (Date.now() > deadline)
      throw new Failure({
        message: `${nameOf(live)} still exists ${timeoutMs / 1000} s after it was deleted.`,
        fix: `Look at its finalizers: kubectl describe ${argumentsFor(live)}`,
      });
    await cluster.pause(200);
  }
}

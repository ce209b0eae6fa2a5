// Tells an install from an upgrade, which Helm does by its release record.
import { gather } from "@slipway/core";
import type { Cluster } from "../client/cluster.ts";
import { isHook } from "./hooks.ts";
import { isCrd, isNamespace, type KubeObject } from "../objects.ts";
import { isWorkload } from "../rollout/rollout.ts";
import { pathOf, type Target, withMetadata } from "../apply/targets.ts";

const unfinished = "slipway.install-unfinished";

/** The objects whose presence shows an install: the workloads, if there are any. */
export function witnessesAmong(targets: Target[]): Target[] {
  const plain = targets.filter(({ object }) => !isHook(object) && !isCrd(object) && !isNamespace(object));
  const workloads = plain.filter(({ object }) => isWorkload(object));
  return workloads.length > 0 ? workloads : plain;
}

export async function isInstalled(cluster: Cluster, targets: Target[]): Promise<boolean> {
  const live = await gather(witnessesAmong(targets).map((target) => cluster.find<KubeObject>(pathOf(target))));
  return live.some((one) => one && !one.metadata.annotations?.[unfinished]);
}

/** While a witness has this mark, the next deploy is still the install, and runs the install's hooks. */
export function markedUnfinished(target: Target): Target {
  return withMetadata(target, { annotations: { ...target.object.metadata.annotations, [unfinished]: "true" } });
}

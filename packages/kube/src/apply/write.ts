import { apply, dryRun } from "./apply.ts";
import type { Change } from "./changes.ts";
import type { Cluster } from "../client/cluster.ts";
import { isTask } from "../manifests/hooks.ts";
import { isCrd } from "../objects.ts";
import { applyCrd } from "./stored-versions.ts";
import type { Target } from "./targets.ts";
import { applyTask } from "./tasks.ts";

/** Brings one object to what its manifest says, in the way that its kind needs. */
export function write(cluster: Cluster, target: Target, isDryRun = false): Promise<Change> {
  const { settled } = target;
  if (settled) return Promise.resolve({ target, action: "unchanged", before: settled, after: settled });
  if (isCrd(target.object)) return applyCrd(cluster, target, isDryRun);
  if (isTask(target.object)) return applyTask(cluster, target, isDryRun);
  return isDryRun ? dryRun(cluster, target) : apply(cluster, target);
}

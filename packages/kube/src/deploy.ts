import { gather, type Problem, problemsOf } from "@slipway/core";
import { applyAll, rehearse } from "./apply-all.ts";
import type { Change } from "./apply.ts";
import type { Cluster } from "./cluster.ts";
import { isWorkload } from "./rollout.ts";
import type { Target } from "./targets.ts";
import { waitForRollout } from "./wait.ts";

export interface Deployed {
  changes: Change[];
  problems: Problem[];
}

export async function deploy(
  cluster: Cluster,
  targets: Target[],
  options: { dryRun: boolean; timeoutMs: number },
): Promise<Deployed> {
  const planned = await rehearse(cluster, targets);
  if (options.dryRun) return { changes: planned, problems: [] };

  const changes: Change[] = [];
  try {
    await applyAll(cluster, targets, (change) => changes.push(change));
    await gather(
      targets
        .filter(({ object }) => isWorkload(object))
        .map((target) => waitForRollout(cluster, target, options.timeoutMs)),
    );
    return { changes, problems: [] };
  } catch (error) {
    return { changes, problems: problemsOf(error) };
  }
}

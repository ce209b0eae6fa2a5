import { type Problem, problemsOf } from "@slipway/core";
import { applyAll, rehearse } from "./apply-all.ts";
import type { Change } from "./changes.ts";
import type { Cluster } from "./cluster.ts";
import { rollBack } from "./rollback.ts";
import { secretDataOf } from "./secret-data.ts";
import type { Target } from "./targets.ts";
import { waitForRollouts } from "./wait.ts";

export interface Deployed {
  changes: Change[];
  problems: Problem[];
}

export interface Deployment {
  dryRun: boolean;
  timeoutMs: number;
  rollback?: { pullSecret?: string; timeoutMs: number };
}

/** Throws if the dry run is refused. From the first write on, a failure is returned, beside what was changed. */
export async function deploy(
  cluster: Cluster,
  targets: Target[],
  { dryRun, timeoutMs, rollback }: Deployment,
): Promise<Deployed> {
  const planned = await rehearse(cluster, targets);
  if (dryRun) return { changes: planned, problems: [] };

  const changes: Change[] = [];
  const problems = await applyAll(cluster, targets, (change) => changes.push(change)).then(
    () => waitForRollouts(cluster, changes, timeoutMs),
    problemsOf,
  );
  cluster.context.signal.throwIfAborted();
  const [first] = problems;
  if (first && rollback) {
    const { restored, notes, problems: more } = await rollBack(cluster, changes, rollback);
    for (const change of restored) change.action = "restored";
    first.fix = [first.fix, ...notes].filter(Boolean).join("\n");
    problems.push(...more);
  }

  // A container may log what it was given.
  const secrets = secretDataOf(changes.flatMap(({ before, after }) => (before ? [before, after] : [after])));
  return {
    changes,
    problems: problems.map((problem) => ({
      ...problem,
      evidence: problem.evidence && secrets.redact(problem.evidence),
    })),
  };
}

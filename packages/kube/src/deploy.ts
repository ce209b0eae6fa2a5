import { listed, type Problem, problemsOf } from "@slipway/core";
import type { Change } from "./changes.ts";
import type { Cluster } from "./cluster.ts";
import { checkHelmReleases } from "./helm-release.ts";
import { eventsOf } from "./hooks.ts";
import { type Manifest, nameOf } from "./objects.ts";
import { OwnWebhooks } from "./own-webhooks.ts";
import { PhasedApply } from "./phased-apply.ts";
import { planDeploy } from "./plan.ts";
import { rehearse } from "./rehearse.ts";
import { removeNewWebhooks, rollBack, type RollbackOptions } from "./rollback.ts";
import { secretDataOf } from "./secret-data.ts";
import { staleSettings } from "./stale-pods.ts";
import type { Target } from "./targets.ts";

export interface Deployed {
  changes: Change[];
  problems: Problem[];
  warnings: string[];
}

export interface Deployment {
  dryRun: boolean;
  /** For each wait. Unset where CRDs are applied alone: their operator comes later, so its webhooks are not awaited. */
  timeoutMs?: number;
  rollback?: RollbackOptions;
  /** The operator's CRDs that are applied apart from the targets. */
  crds?: Manifest[];
}

/** Throws if the dry run is refused. From the first write on, a failure is returned, beside what was changed. */
export async function deploy(cluster: Cluster, targets: Target[], deployment: Deployment): Promise<Deployed> {
  const { dryRun, timeoutMs, rollback, crds = [] } = deployment;
  const plan = await planDeploy(cluster, targets, crds);
  const own = new OwnWebhooks(cluster, targets);
  const { planned, warnings: unchecked } = await rehearse(cluster, plan, own);
  const [adopted, stale] = await Promise.all([checkHelmReleases(cluster, planned), staleSettings(cluster, planned)]);
  for (const { object } of plan.skipped)
    cluster.context.log.info(
      `${nameOf(object)} is skipped: it is a ${listed(eventsOf(object))} hook, and this is an ${plan.runsInstallHooks ? "install" : "upgrade"}.`,
    );
  if (dryRun) return { changes: planned, problems: [], warnings: [...unchecked, ...stale] };

  const applying = new PhasedApply(cluster, plan, own, { timeoutMs, crds });
  const { changes } = applying;
  const problems = await applying.run().then((): Problem[] => [], problemsOf);
  try {
    cluster.context.signal.throwIfAborted();
    const [first] = problems;
    if (first) {
      const options = { ...applying.surroundings, resources: plan.resources };
      const outcomes = [
        applying.hasSilentWebhook ? await removeNewWebhooks(cluster, changes) : undefined,
        rollback && (await rollBack(cluster, changes, { ...rollback, ...options })),
      ].filter((outcome) => outcome !== undefined);
      const waiting = [...plan.webhooks, ...plan.resources].filter(() => !applying.hasRolledOut);
      const late = listed([...new Set(waiting.map(({ object }) => object.kind))]);
      // A new certificate that the pods have not read is a usual cause.
      const notes = [...(applying.hasSilentWebhook ? stale : []), ...outcomes.flatMap((outcome) => outcome.notes)];
      first.fix = [
        first.fix,
        late && `Objects of kind ${late} were not applied, as they wait for a healthy rollout.`,
        ...notes,
      ]
        .filter(Boolean)
        .join("\n");
      problems.push(...outcomes.flatMap((outcome) => outcome.problems));
    }
  } finally {
    problems.push(...(await own.endBypass().then((): Problem[] => [], problemsOf)));
  }

  // A container may log what it was given.
  const secrets = secretDataOf(changes.flatMap(({ before, after }) => (before ? [before, after] : [after])));
  return {
    changes,
    problems: problems.map((problem) => ({
      ...problem,
      evidence: problem.evidence && secrets.redact(problem.evidence),
    })),
    warnings: [...applying.warnings, ...(problems.length === 0 ? [...stale, ...adopted] : [])],
  };
}

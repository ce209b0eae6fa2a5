import { listed, type Problem, problemsOf } from "@slipway/core";
import type { Change } from "./changes.ts";
import { ApiError } from "../client/api-error.ts";
import type { Cluster } from "../client/cluster.ts";
import { checkHelmReleases } from "./helm-release.ts";
import { eventsOf } from "../manifests/hooks.ts";
import { type Manifest, nameOf } from "../objects.ts";
import { OwnWebhooks } from "../webhooks/own-webhooks.ts";
import { PhasedApply } from "./phased-apply.ts";
import { type Plan, planDeploy } from "./plan.ts";
import { dryRunPlan } from "./dry-run-plan.ts";
import { removeNewWebhooks, rollBack, type RollbackOptions, type RolledBack } from "../rollout/rollback.ts";
import { includeOrigins, type Origins } from "../rollout/origins.ts";
import { secretDataOf } from "./secret-data.ts";
import { findStalePodWarnings } from "../rollout/stale-pods.ts";
import type { Target } from "./targets.ts";

export interface Deployed {
  changes: Change[];
  problems: Problem[];
  warnings: string[];
  /** It failed, and what it had changed was restored. */
  isRolledBack?: boolean;
}

/** What the app's history adds to a deploy. */
export interface Journal {
  origins: Origins;
  /** Live webhook configurations that are pruned as soon as the operator that served them is gone. */
  staleWebhooks: Target[];
  /** Called between the dry run and the first write. Returns the changes that it has made itself. */
  begin(planned: Change[]): Promise<Change[]>;
}

export interface Deployment {
  dryRun: boolean;
  /**
   * The limit for each wait. Unset if only CRDs are applied: their operator comes later, so there is no wait for its
   * webhooks.
   */
  timeoutMs?: number;
  rollback?: RollbackOptions;
  /** The operator's CRDs that are not among the targets. */
  crds?: Manifest[];
  /** For a dry run: the CRDs that a real run would have changed in an earlier step. */
  pending?: Manifest[];
  journal?: Journal;
}

/** Throws if the dry run is refused. After the first write, a failure is returned together with the changes. */
export async function deploy(cluster: Cluster, targets: Target[], deployment: Deployment): Promise<Deployed> {
  const { dryRun, timeoutMs, rollback, crds = [], journal } = deployment;
  const { origins = new Map(), staleWebhooks = [] } = journal ?? {};
  const plan = await planDeploy(cluster, targets, crds);
  const own = new OwnWebhooks(cluster, [...targets, ...staleWebhooks]);
  const { planned, warnings: unchecked } = await dryRunPlan(cluster, plan, own, deployment.pending);
  const [adopted, stale] = await Promise.all([
    checkHelmReleases(cluster, planned),
    findStalePodWarnings(cluster, planned),
  ]);
  for (const { object } of plan.skipped)
    cluster.context.log.info(
      `${nameOf(object)} is skipped: it is a ${listed(eventsOf(object))} hook, and this is an ${plan.runsInstallHooks ? "install" : "upgrade"}.`,
    );
  if (dryRun) return { changes: planned, problems: [], warnings: [...unchecked, ...stale] };

  const applying = new PhasedApply(cluster, plan, own, { timeoutMs, crds, origins, staleWebhooks });
  const { changes } = applying;
  changes.push(...((await journal?.begin(planned)) ?? []));
  let isRolledBack = false;
  const problems = await applying.run().then((): Problem[] => [], problemsOf);
  try {
    cluster.context.signal.throwIfAborted();
    const [first] = problems;
    if (first) {
      const undone = await undo(cluster, plan, applying, rollback);
      isRolledBack = undone.some(({ isRestored }) => isRestored);
      // A common cause is a new certificate that the pods have not read.
      const causes = applying.hasUnconfirmedWebhooks ? stale : [];
      const waiting = applying.hasRolledOut ? [] : notApplied(plan);
      first.fix = [first.fix, ...waiting, ...causes, ...undone.flatMap(({ notes }) => notes)]
        .filter(Boolean)
        .join("\n");
      problems.push(...undone.flatMap((outcome) => outcome.problems));
    }
  } finally {
    problems.push(...(await own.endBypass().then((): Problem[] => [], problemsOf)));
  }

  // A container may log a Secret's data.
  const secrets = secretDataOf(changes.flatMap(({ before, after }) => (before ? [before, after] : [after])));
  return {
    changes,
    isRolledBack,
    problems: problems.map((problem) => ({
      ...problem,
      evidence: problem.evidence && secrets.redact(problem.evidence),
    })),
    warnings: [...applying.warnings, ...(problems.length === 0 ? [...stale, ...adopted] : [])],
  };
}

/** New webhook configurations that did not answer are deleted even if the rollback is turned off. */
async function undo(
  cluster: Cluster,
  { resources }: Plan,
  applying: PhasedApply,
  rollback: RollbackOptions | undefined,
): Promise<RolledBack[]> {
  const { changes, surroundings } = applying;
  try {
    // Throws if another deploy has taken the Lease.
    await cluster.beforeWrite?.();
  } catch (error) {
    // An error about the Lease's renewal must not hide why the rollout has failed.
    if (!(error instanceof ApiError)) throw error;
    return rollback
      ? [{ notes: [], problems: [{ message: `The objects could not be restored: ${error.message}` }] }]
      : [];
  }
  if (changes.some(({ isOvertaken }) => isOvertaken)) return [];
  const unread: Problem[] = rollback
    ? await includeOrigins(cluster, changes, surroundings.origins).then(() => [], problemsOf)
    : [];
  const outcomes = applying.hasUnconfirmedWebhooks ? [await removeNewWebhooks(cluster, changes)] : [];
  if (rollback) outcomes.push(await rollBack(cluster, changes, { ...rollback, ...surroundings, resources }));
  return unread.length > 0
    ? [...outcomes.map((one) => ({ ...one, isRestored: false })), { notes: [], problems: unread }]
    : outcomes;
}

function notApplied({ webhooks, resources }: Plan): string[] {
  const kinds = [...new Set([...webhooks, ...resources].map(({ object }) => object.kind))];
  return kinds.length > 0
    ? [`Objects of kind ${listed(kinds)} were not applied, because they are applied only after a healthy rollout.`]
    : [];
}

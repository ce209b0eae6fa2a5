// The step rollback: applies the manifests of an earlier revision, as a new revision.
import { isDeepStrictEqual } from "node:util";
import { Failure, listed, listedUpTo, UsageError } from "@slipway/core";
import { deploy, type Deployed } from "../apply/deploy.ts";
import { findDrift } from "../apply/fingerprint.ts";
import type { Target } from "../apply/targets.ts";
import { ApiError } from "../client/api-error.ts";
import type { Cluster } from "../client/cluster.ts";
import { isTask } from "../manifests/hooks.ts";
import { identityOf, isCrd, nameOf } from "../objects.ts";
import { isWorkload } from "../rollout/rollout.ts";
import { type AppSettings, findHistory } from "./app.ts";
import type { App, Content, Revision } from "./format.ts";
import { readLiveObjects } from "./live-objects.ts";
import { checkOlderOperator, UnreadableCrds } from "./older-operator.ts";
import { type Attempt, type Recorded, RecordedDeploy, type RunSettings } from "./recorded-deploy.ts";
import { findRollbackTarget, isComplete } from "./revisions.ts";
import { type History, UnreadableHistory } from "./store.ts";

export interface RestoreSettings extends AppSettings, RunSettings {
  revision?: number;
  timeoutMs: number;
  allowStoredVersions: boolean;
}

export async function restoreRevision(
  cluster: Cluster,
  settings: RestoreSettings,
): Promise<Deployed & Recorded & { app: App; restored: Revision }> {
  const found = await findHistory(cluster, settings);
  const prepare = async (history = found): Promise<Attempt<Deployed & { restored: Revision }>> => {
    const restored = chooseRevision(history, settings.revision);
    const [newest = restored] = history.revisions;
    // A damaged revision must not stop the way back from it.
    const loadNewest = history.load(newest).catch((error: unknown) => {
      if (!(error instanceof UnreadableHistory)) throw error;
      return undefined;
    });
    const [content, current] = await Promise.all([history.load(restored), loadNewest]);
    const [targets, { crds, unreadable, warnings }] = await Promise.all([
      targetsOf(cluster, content, isComplete(newest) ? current : undefined),
      checkOlderOperator(cluster, restored.number, { known: content.crds, newer: current?.crds ?? [] }),
    ]);
    if (unreadable.length > 0 && !settings.allowStoredVersions) throw new UnreadableCrds(unreadable);
    for (const warning of [...unreadable.map(({ problem }) => problem.message), ...warnings])
      cluster.context.log.warn(warning);

    const { dryRun, timeoutMs } = settings;
    const { hash, commit, image } = restored;
    // What a rollback brings back is the first revision that had these manifests.
    const restores = restored.restores ?? restored.number;
    return {
      targets,
      crds: content.crds,
      about: { hash, commit, image, restores },
      run: async (journal) => ({
        ...(await deploy(cluster, targets, {
          dryRun,
          timeoutMs,
          journal,
          rollback: { timeoutMs },
          crds: crds.map((object) => ({ object })),
        })),
        restored,
      }),
    };
  };
  return { ...(await new RecordedDeploy(cluster, found.app, settings).run(prepare)), app: found.app };
}

function chooseRevision({ app, revisions }: History, wanted: number | undefined): Revision {
  const chosen =
    wanted === undefined ? findRollbackTarget(revisions) : revisions.find(({ number }) => number === wanted);
  if (chosen) return chosen;
  const known = `The history has ${listed(revisions.map(({ number, state }) => `${number} (${state})`))}.`;
  if (wanted !== undefined)
    throw new UsageError({ message: `\`revision\`: ${app.name} has no revision ${wanted}.`, fix: known });
  throw new Failure({
    message: `${app.name} has no earlier good revision to roll back to. Nothing was changed.`,
    fix: `${known} To restore one of them, set \`revision\`.`,
  });
}

/** CRDs and Jobs stay as they are. So do the objects that `current` has in the same form, unless they have drifted. */
async function targetsOf(cluster: Cluster, { objects }: Content, current: Content | undefined): Promise<Target[]> {
  const found = await readLiveObjects(cluster, objects);
  const running = new Map(current?.objects.map(({ object }) => [identityOf(object), object]));
  const jobs = objects.filter(({ object }) => isTask(object)).map(({ object }) => nameOf(object));
  if (jobs.length > 0) cluster.context.log.info(`A rollback runs no Job, so it leaves out ${listedUpTo(5, jobs)}.`);
  return objects.flatMap(({ plural, object }): Target[] => {
    const identity = identityOf(object);
    const read = found.get(identity);
    const live = read instanceof ApiError ? undefined : read;
    if (isCrd(object)) return live ? [{ plural, object: live, settled: live }] : [];
    if (isTask(object)) return live ? [{ plural, object, settled: live }] : [];
    const { uid, fields } = current?.result[identity] ?? {};
    const isSettled =
      live &&
      fields &&
      !isWorkload(object) &&
      uid === live.metadata.uid &&
      isDeepStrictEqual(running.get(identity), object) &&
      findDrift(fields, live).length === 0;
    return [{ plural, object, settled: isSettled ? live : undefined }];
  });
}

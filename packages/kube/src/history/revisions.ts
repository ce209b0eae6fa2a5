// Decisions about a list of revisions, which is sorted newest first. Nothing here does I/O.
import type { Revision } from "./format.ts";

export const revisionsKept = 10;

/** All of its objects were applied, and its pods were healthy. */
export const isComplete = ({ state }: Revision): boolean => state === "deployed" || state === "examples-failed";

/** The last revision that was applied in full. */
export const findRunning = (revisions: Revision[]): Revision | undefined => revisions.find(isComplete);

/** Nothing has failed with it, and nobody has rolled it back. */
export function isGood(revision: Revision, revisions: Revision[]): boolean {
  const isUndoneBy = (later: Revision): boolean =>
    isComplete(later) && later.number > revision.number && (later.restores ?? Infinity) < revision.number;
  return revision.state === "deployed" && !revisions.some(isUndoneBy);
}

/** What a rollback restores by default. A rollback that is run again finishes its work, and does not go further back. */
export function findRollbackTarget(revisions: Revision[]): Revision | undefined {
  const [newest, previous] = revisions;
  const good = revisions.filter((one) => isGood(one, revisions));
  if (!newest) return undefined;
  // To apply the running revision again only repairs drift.
  const isRepair = previous?.state === "deployed" && previous.restores === undefined && previous.hash === newest.hash;
  if (newest.restores !== undefined && newest.state === "deployed" && !isRepair) return newest;
  if (isComplete(newest)) return good.find(({ hash }) => hash !== newest.hash);
  const isCutShort = newest.state === "pending" || newest.state === "interrupted";
  return (isCutShort ? revisions.find(({ number }) => number === newest.restores) : undefined) ?? good[0];
}

/** The newest ones. Failed deploys never push out the revision that runs, or those that a rollback would need. */
export function chooseKept(revisions: Revision[]): Revision[] {
  const running = findRunning(revisions);
  const fromRunning = revisions.filter(({ number }) => number <= (running?.number ?? 0));
  const needed = [revisions[0], running, findRollbackTarget(revisions), findRollbackTarget(fromRunning)];
  const kept = new Set([...needed.filter((one) => one !== undefined), ...revisions]);
  return [...kept].slice(0, revisionsKept).sort((a, b) => b.number - a.number);
}

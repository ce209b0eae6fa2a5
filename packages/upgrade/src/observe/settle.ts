import type { Cluster } from "@slipway/kube";
import type { Observation } from "../findings.ts";
import type { Observer } from "./observer.ts";
import type { Snapshot } from "./snapshot.ts";
import { type Known, type Patience, WriteLog } from "./writes.ts";

export const pollMs = 250;

export interface Settled {
  snapshot: Snapshot;
  loops: Observation[];
  /** With what this wait has found. */
  known: Known;
}

/** Waits until nothing is written any more and the owned workloads are ready, or until it is clear that they will not be. */
export async function settle(
  cluster: Cluster,
  observer: Observer,
  patience: Patience,
  known: Known,
  earlier?: Snapshot,
): Promise<Settled> {
  const log = new WriteLog(await observer.scan(earlier), Date.now(), patience, known);
  do {
    while (!log.isOver()) {
      await cluster.pause(pollMs);
      log.add(await observer.read({ earlier }), Date.now());
    }
    // Objects of another kind may have been created since the first scan.
    log.add(await observer.scan(earlier), Date.now());
  } while (!log.isOver());

  const { loops, unready, snapshot } = log;
  const restless = new Map(known.restless);
  for (const { identity, paths } of loops)
    restless.set(identity, new Set([...(restless.get(identity) ?? []), ...paths]));
  return {
    snapshot,
    loops: loops.flatMap(({ seen }) => seen),
    known: { restless, stuck: new Set([...known.stuck, ...unready]) },
  };
}

import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "@slipway/core";
import type { Cluster } from "./cluster.ts";
import { nameOf } from "./objects.ts";
import { awaited, type Workload } from "./rollout.ts";
import { pathOf, type Target } from "./targets.ts";

export async function waitForRollout(cluster: Cluster, target: Target, timeoutMs: number): Promise<void> {
  const { log, signal } = cluster.context;
  const deadline = Date.now() + timeoutMs;
  let last: string | undefined;
  for (;;) {
    const state = awaited(await cluster.json<Workload>({ path: pathOf(target) }));
    if (state === undefined) return;
    if (state !== last) log.info(`${nameOf(target.object)}: ${(last = state)}`);
    if (Date.now() > deadline)
      throw new Failure(`${nameOf(target.object)} did not roll out in ${timeoutMs / 1000} s: ${state}.`);
    await sleep(100, undefined, { signal });
  }
}

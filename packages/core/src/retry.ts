import { setTimeout as sleep } from "node:timers/promises";
import { causeOf } from "./errors.ts";
import type { Context } from "./step.ts";

export interface Retry {
  attempts: number;
  firstDelayMs: number;
  /** No attempt starts after this time, which is a value of `Date.now()`. */
  deadline?: number;
  /** Whether to retry after this error. A number means yes, and is the minimum delay in ms, as in `Retry-After`. */
  when(error: unknown): boolean | number;
}

const maxDelayMs = 30_000;
/** A dropped keep-alive connection is routine, and not worth a line in the log. */
const minLoggedDelayMs = 200;

/** Backs off exponentially, with jitter, so that concurrent publishers do not retry at the same moment. */
export async function retry<T>(
  { signal, log }: Pick<Context, "signal" | "log">,
  policy: Retry,
  attempt: () => Promise<T>,
): Promise<T> {
  for (let number = 1; ; number++) {
    signal.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      const again = number < policy.attempts && !signal.aborted && policy.when(error);
      if (again === false) throw error;
      const backoff = policy.firstDelayMs * 2 ** (number - 1) * (0.5 + Math.random());
      const delay = Math.min(maxDelayMs, Math.max(backoff, again === true ? 0 : again));
      if (Date.now() + delay >= (policy.deadline ?? Infinity)) throw error;
      if (delay >= minLoggedDelayMs)
        log.info(`Retrying: ${causeOf(error)} (attempt ${number + 1} starts in ${(delay / 1000).toFixed(1)} s)`);
      await sleep(delay, undefined, { signal });
    }
  }
}

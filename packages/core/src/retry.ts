import { setTimeout as sleep } from "node:timers/promises";
import { causeOf } from "./errors.ts";
import type { Context } from "./step.ts";

export interface Retry {
  attempts: number;
  firstDelayMs: number;
  /** Whether to try again after this error; a number is the least time to wait, as in `Retry-After`. */
  when(error: unknown): boolean | number;
}

const longestDelayMs = 30_000;
/** A dropped keep-alive connection is routine, and not worth a line in the log. */
const noticeableMs = 200;

/** Backs off exponentially, with jitter, so that racing publishers drift apart. */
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
      const delay = Math.min(longestDelayMs, Math.max(backoff, again === true ? 0 : again));
      if (delay >= noticeableMs) log.info(`Trying again: ${causeOf(error)}`);
      await sleep(delay, undefined, { signal });
    }
  }
}

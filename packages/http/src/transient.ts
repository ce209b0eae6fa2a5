import { type Context, retry, type Retry } from "@slipway/core";
import { BadStatus, type HttpResponse, NoResponse } from "./messages.ts";

const droppedConnection = /^(ECONNRESET|ECONNABORTED|EPIPE|EAI_AGAIN|UND_ERR_(SOCKET|RES_CONTENT_LENGTH_MISMATCH))$/;
const unreachable = /^(ECONNREFUSED|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH|ENOTFOUND|UND_ERR_PRX_CONN)$/;

/** For a transient status that has outlasted the retries. */
export const transientAdvice = "The server is overloaded or down. Run the step again when it has recovered.";

/** 501 means "not implemented", and 507 "the disk is full". */
export function isTransientStatus(status: number): boolean {
  return status === 408 || status === 429 || (status >= 500 && status !== 501 && status !== 507);
}

/** A server that has responded before may be restarting. If it never has, the address is probably wrong. */
export function isTransient(error: unknown): boolean {
  if (error instanceof BadStatus) return isTransientStatus(error.reply.status);
  if (!(error instanceof NoResponse)) return false;
  return droppedConnection.test(error.code) || (error.wasReachable && unreachable.test(error.code));
}

/** For a caller that handles the other statuses itself. */
export function throwIfTransient(response: HttpResponse): HttpResponse {
  if (isTransientStatus(response.status)) throw new BadStatus(response);
  return response;
}

/** `Retry-After` is a number of seconds or a date. */
export function retryAfterMs(headers: HttpResponse["headers"], now = Date.now()): number | undefined {
  const value = headers["retry-after"] ?? "";
  const delay = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now;
  return delay > 0 ? delay : undefined;
}

export interface RequestRetry extends Omit<Retry, "when"> {
  /** For a protocol that gives some statuses a meaning of its own. The default is `isTransient`. */
  when?: Retry["when"];
  /** How many attempts may time out. They are slow, so the default is 2. */
  maxTimeouts?: number;
}

/** Retries `work` after a transient failure, and waits as long as `Retry-After` asks, up to the cap of `retry`. */
export function retryRequest<T>(
  context: Pick<Context, "signal" | "log">,
  { when = isTransient, maxTimeouts = 2, ...policy }: RequestRetry,
  work: () => Promise<T>,
): Promise<T> {
  let timeouts = 0;
  const shouldRetry = (error: unknown): boolean | number => {
    if (error instanceof NoResponse && error.isTimeout && ++timeouts >= maxTimeouts) return false;
    const verdict = when(error);
    return verdict === true && error instanceof BadStatus ? (retryAfterMs(error.reply.headers) ?? true) : verdict;
  };
  return retry(context, { ...policy, when: shouldRetry }, work);
}

import type { Retry } from "@slipway/core";
import { BadStatus, NoAnswer } from "./http.ts";

const droppedConnection = /^(ECONNRESET|EPIPE|ECONNABORTED|EAI_AGAIN|ERR_STREAM_PREMATURE_CLOSE)$/;
const lostServer = /^(ECONNREFUSED|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH)$/;

/** For `retry`: whether a server that has answered before may recover, or the least time to wait for that. */
export function isTransient(error: unknown, now = Date.now()): boolean | number {
  if (error instanceof NoAnswer) return droppedConnection.test(error.code) || lostServer.test(error.code);
  if (!(error instanceof BadStatus)) return false;
  const { status, headers } = error.reply;
  if (status !== 408 && status !== 429 && (status < 500 || status === 501)) return false;
  const after = headers["retry-after"] ?? "";
  const wait = /^\d+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - now;
  return wait > 0 ? wait : true;
}

/** The same at first contact, where a server that is not there must be reported within seconds. */
export function isTransientAtFirst(error: unknown): boolean | number {
  return error instanceof NoAnswer ? droppedConnection.test(error.code) : isTransient(error);
}

export const briefly: Retry = { attempts: 4, firstDelayMs: 300, when: isTransientAtFirst };

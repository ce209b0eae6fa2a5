import { silence } from "@slipway/core";
import { expect, test, vi } from "vitest";
import { BadStatus, NoResponse } from "./messages.ts";
import { isTransient, retryAfterMs, retryRequest } from "./transient.ts";

const request = { method: "PUT", url: new URL("https://registry.example.com/v2/") };
const badStatus = (status) => new BadStatus({ request, status, headers: {}, body: Buffer.alloc(0) });
const noResponse = (code, wasReachable) =>
  new NoResponse(request, Object.assign(new Error(code), { code }), { wasReachable });

test("a status is transient only if the server may recover", () => {
  const statuses = [400, 401, 403, 404, 408, 412, 429, 500, 501, 502, 503, 504, 507];
  expect(statuses.filter((status) => isTransient(badStatus(status)))).toEqual([408, 429, 500, 502, 503, 504]);
});

test.each([
  ["ECONNRESET", true, true],
  ["ECONNREFUSED", false, true],
  ["UND_ERR_CONNECT_TIMEOUT", false, true],
  ["CERT_HAS_EXPIRED", false, false],
  ["EMSGSIZE", false, false],
])("%s is transient on the first request: %s, and later: %s", (code, ...expected) => {
  expect([false, true].map((wasReachable) => isTransient(noResponse(code, wasReachable)))).toEqual(expected);
});

test("Retry-After is seconds or a date", () => {
  const values = ["7", new Date(9000).toUTCString(), new Date(1000).toUTCString(), "soon", undefined];
  expect(values.map((value) => retryAfterMs({ "retry-after": value }, 4000))).toEqual([
    7000,
    5000,
    undefined,
    undefined,
    undefined,
  ]);
});

test("a timeout is retried only once", async () => {
  const work = vi.fn().mockRejectedValue(noResponse("ETIMEDOUT", true));
  const context = { signal: new AbortController().signal, log: silence };
  await expect(retryRequest(context, { attempts: 8, firstDelayMs: 1 }, work)).rejects.toThrow("ETIMEDOUT");
  expect(work).toHaveBeenCalledTimes(2);
});

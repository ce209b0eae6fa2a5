import { expect, test } from "vitest";
import { BadStatus, NoAnswer } from "./http.ts";
import { isTransient, isTransientAtFirst } from "./transient.ts";

const request = { method: "PUT", url: new URL("https://registry.example.com/v2/") };
const status = (status, headers = {}) => new BadStatus({ request, status, headers, body: Buffer.alloc(0) });
const silence = (code) => new NoAnswer(request, Object.assign(new Error(code), { code }));

test("only a server's trouble is worth another attempt", () => {
  const statuses = [400, 401, 403, 404, 408, 412, 429, 500, 501, 502, 503];
  expect(statuses.filter((one) => isTransient(status(one)))).toEqual([408, 429, 500, 502, 503]);
  expect(isTransient(silence("CERT_HAS_EXPIRED"))).toBe(false);
});

test("Retry-After is the least wait, in seconds or as a date", () => {
  expect(isTransient(status(429, { "retry-after": "7" }))).toBe(7000);
  expect(isTransient(status(503, { "retry-after": new Date(9000).toUTCString() }), 4000)).toBe(5000);
  expect(isTransient(status(503, { "retry-after": "soon" }))).toBe(true);
});

test("a server that is away is awaited during a push, but not at first contact", () => {
  expect([isTransient(silence("ECONNREFUSED")), isTransientAtFirst(silence("ECONNREFUSED"))]).toEqual([true, false]);
  expect(isTransientAtFirst(silence("ECONNRESET"))).toBe(true);
});

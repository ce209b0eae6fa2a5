import * as fc from "fast-check";
import { expect, test } from "vitest";
import { sanitize } from "./log.ts";
import { Secrets } from "./secrets.ts";

const holding = (...values) => {
  const secrets = new Secrets();
  for (const value of values) secrets.add(value);
  return secrets;
};

test("no secret survives, whatever surrounds or overlaps it", async () => {
  const secret = fc.stringMatching(/^[ab]{4,7}$/);
  await fc.assert(
    fc.property(
      fc.array(secret, { minLength: 1, maxLength: 3 }),
      fc.array(fc.stringMatching(/^[ab -]{0,5}$/)),
      (values, fillers) => {
        const redacted = holding(...values).redact(
          [...fillers, ""].map((filler, index) => filler + values[index % values.length]).join(""),
        );
        for (const value of values) expect(redacted).not.toContain(value);
      },
    ),
    { seed: 2 },
  );
});

test("overlapping secrets leave no part of either", () => {
  expect(holding("abcdef", "defghi").redact("<abcdefghi>")).toBe("<***>");
});

test("a secret is masked line by line, and as JSON, a URL and base64 spell it", () => {
  const secret = 'first "line"\r\nsecond/line';
  const spellings = [
    'first "line"',
    "second/line",
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(secret),
    btoa(secret),
  ];
  expect(spellings.map((text) => holding(secret).redact(text))).toEqual(spellings.map(() => "***"));
});

test("a secret is masked as Go spells it in JSON and in URLs", () => {
  const secrets = holding("p@ss <w>&rd!/é*");
  // From Go's json.Marshal (once and twice), url.QueryEscape, url.PathEscape and url.UserPassword.
  for (const spelling of [
    String.raw`p@ss \u003cw\u003e\u0026rd!/é*`,
    String.raw`p@ss \\u003cw\\u003e\\u0026rd!/é*`,
    "p%40ss+%3Cw%3E%26rd%21%2F%C3%A9%2A",
    "p@ss%20%3Cw%3E&rd%21%2F%C3%A9%2A",
    "p%40ss%20%3Cw%3E&rd%21%2F%C3%A9%2A",
  ])
    expect(secrets.redact(`(${spelling})`)).toBe("(***)");
});

test("in base64, no more than a secret's edges are left, whatever stands before and after it", async () => {
  await fc.assert(
    fc.property(
      fc.stringMatching(/^[!-~é]{6,30}$/),
      fc.string({ maxLength: 7 }),
      fc.string({ maxLength: 7 }),
      fc.constantFrom("base64", "base64url"),
      (secret, before, after, encoding) => {
        const masked = holding(secret).redact(Buffer.from(before + secret + after).toString(encoding));
        const shown = masked.replace(/[*=]/g, "").length;
        expect(shown).toBeLessThanOrEqual(Math.ceil((before.length * 4) / 3) + Math.ceil((after.length * 4) / 3) + 2);
      },
    ),
    { seed: 4, numRuns: 500 },
  );
});

test("keys and numbers are masked too, and no entry is lost", () => {
  expect(holding("first", "second", "90210").redactData({ first: 90210, second: 7 })).toEqual({
    "***": "***",
    "*** (2)": 7,
  });
});

test("data keeps its shape and its other types", () => {
  expect(holding("hunter2", "true").redactData({ a: ["my hunter2"], b: true, c: "true" })).toEqual({
    a: ["my ***"],
    b: true,
    c: "true",
  });
});

test("no text becomes a workflow command", async () => {
  const piece = fc.constantFrom(
    ":",
    "::",
    "error",
    "\n",
    "\r",
    " ",
    "\t",
    "\u00a0",
    "#",
    "##",
    "[",
    "\u001b[31m",
    "\0",
    "\u0085",
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      for (const line of sanitize(pieces.join("")).split(/[\r\n]/)) {
        expect(line.trimStart().startsWith("::")).toBe(false);
        expect(line).not.toContain("##[");
      }
    }),
    { seed: 3, numRuns: 2000 },
  );
});

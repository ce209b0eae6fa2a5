import * as fc from "fast-check";
import { expect, test } from "vitest";
import { inert } from "./log.ts";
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
      for (const line of inert(pieces.join("")).split(/[\r\n]/)) {
        expect(line.trimStart().startsWith("::")).toBe(false);
        expect(line).not.toContain("##[");
      }
    }),
    { seed: 3, numRuns: 2000 },
  );
});

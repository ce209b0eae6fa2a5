import * as fc from "fast-check";
import { expect, test } from "vitest";
import { matchesPattern } from "../schema/patterns.ts";
import { findText } from "./automata.ts";

const atom = fc.constantFrom(
  "a",
  "b",
  "K",
  ".",
  "[^a]",
  "\\n",
  "\\w",
  "\\s",
  "^",
  "$",
  "\\b",
  "\\B",
  "\\pL",
  "(?i:k)",
  "(?m:^)",
  "(?m:$)",
  "(?s:.)",
);
const { pattern } = fc.letrec((tie) => ({
  pattern: fc.oneof(
    { maxDepth: 3 },
    atom,
    fc.array(tie("pattern"), { minLength: 2, maxLength: 3 }).map((parts) => parts.join("")),
    fc.tuple(tie("pattern"), tie("pattern")).map(([a, b]) => `(${a}|${b})`),
    fc.tuple(tie("pattern"), fc.constantFrom("*", "+", "?", "{2}", "*?")).map(([a, times]) => `(?:${a})${times}`),
  ),
}));

const letters = ["a", "b", "k", "K", "\u212A", "\n", " ", "😀"];
const textsUpTo = (length) =>
  length === 0 ? [""] : ["", ...textsUpTo(length - 1).flatMap((text) => letters.map((one) => text + one))];
const shortTexts = textsUpTo(3);

test("the automata agree with Go's matcher", async () => {
  let proven = 0;
  await fc.assert(
    fc.property(pattern, pattern, fc.nat(2), (matching, notMatching, minLength) => {
      const fits = (text) =>
        [...text].length >= minLength && matchesPattern(matching, text) && !matchesPattern(notMatching, text);
      const answer = findText({ matching, notMatching, minLength, maxLength: Infinity });
      if (answer === "none") proven++;
      return answer === "none" ? !shortTexts.some(fits) : fits(answer.text);
    }),
    { seed: 17, numRuns: 400 },
  );
  expect(proven).toBeGreaterThan(40);
});

test("a pattern that Go refuses is not decided", () => {
  expect(findText({ matching: "a", notMatching: "(?=a)", minLength: 0, maxLength: 9 })).toBe("undecided");
});

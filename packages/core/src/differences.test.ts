import { isDeepStrictEqual } from "node:util";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { differencesOf, fieldPathOf } from "./differences.ts";

const json = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(1, 2, "a", null, true),
    fc.array(tie("value"), { maxLength: 2 }),
    fc.dictionary(fc.constantFrom("a", "b", "constructor"), tie("value"), { noNullPrototype: true }),
  ),
})).value;

test("writing each difference into the first value gives the second", async () => {
  await fc.assert(
    fc.property(json, json, (before, after) => {
      const root = { value: structuredClone(before) };
      for (const difference of differencesOf(before, after)) {
        const steps = ["value", ...difference.at];
        const [parent, key] = [steps.slice(0, -1).reduce((value, step) => value[step], root), steps.at(-1)];
        expect(isDeepStrictEqual(difference.before, difference.after)).toBe(false);
        if (difference.after === undefined) Reflect.deleteProperty(parent, key);
        else parent[key] = difference.after;
      }
      expect(isDeepStrictEqual(root.value, after)).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a path names fields and positions", () => {
  expect(fieldPathOf(["spec", "ports", 0, "name"])).toBe(".spec.ports[0].name");
});

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { followsWithdrawals, withWithdrawals } from "./withdrawals.ts";

const all = ["1.0.0", "1.1.0", "2.0.0"].map((version) => ({ version }));
const markers = fc
  .array(
    fc.tuple(fc.constantFrom(...all), fc.constantFrom("warned", "unlisted", "restored"), fc.constantFrom("A", "B")),
  )
  .map((list) => new Map(list.map(([entry, state, reason]) => [entry.version, { entry, state, reason }])));
const start = fc.constantFrom({}, { id: "acme/demo" }, { warnings: ["This provider has moved."] });

test("the list depends only on the last markers, and keeps what other tools wrote", () =>
  fc.assert(
    fc.property(start, fc.array(markers), markers, (first, earlier, last) => {
      const before = earlier.reduce((document, one) => withWithdrawals(document, all, one), first);
      const after = withWithdrawals(before, all, last);
      expect(after).toEqual(withWithdrawals(first, all, last));
      expect(followsWithdrawals(after, after.versions, last)).toBe(true);
      expect(withWithdrawals(after, all, new Map())).toEqual({ ...first, versions: all });
      for (const { version } of all) {
        const state = last.get(version)?.state ?? "restored";
        expect(after.versions.some((one) => one.version === version)).toBe(state !== "unlisted");
        expect((after.warnings ?? []).some((text) => text.includes(version))).toBe(state !== "restored");
      }
    }),
    { seed: 16, numRuns: 500 },
  ));

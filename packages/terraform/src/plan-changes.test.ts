import { expect, test } from "vitest";
import { parsePlanChanges } from "./plan-changes.ts";

const detailsOf = (change) =>
  parsePlanChanges({ resource_changes: [{ address: "a.b", change }] }).details.map(
    ({ action, path, before, after }) => [action, path, before, after],
  );

test("an update names each attribute with its values, but not what is known only after the apply", () => {
  const change = { actions: ["update"], before: { id: "1", spec: [{ size: 1 }] }, after: { spec: [{ size: 2 }] } };
  expect(detailsOf({ ...change, after_unknown: { id: true } })).toEqual([["update", ".spec[0].size", 1, 2]]);
});

test.each([{ auth: true }, { auth: [{ key: true }] }, true])("a value under the marks %j is not shown", (marks) => {
  for (const after of [{ auth: [{ key: "new" }] }, { auth: [] }]) {
    const change = {
      actions: ["delete", "create"],
      before: { auth: [{ key: "old" }] },
      after,
      before_sensitive: marks,
    };
    expect(detailsOf(change)).toEqual([["replace", expect.stringMatching(/^\.auth/), "(sensitive)", "(sensitive)"]]);
  }
});

test("a resource that is created counts as one change, and a read as none", () => {
  expect(detailsOf({ actions: ["create"], before: null, after: { a: 1 } })).toEqual([
    ["create", "", undefined, undefined],
  ]);
  expect(detailsOf({ actions: ["read"], before: null, after: { a: 1 } })).toEqual([]);
});

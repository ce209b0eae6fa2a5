import * as fc from "fast-check";
import { expect, test } from "vitest";
import { commitsIn, parseRecord, recordTag } from "./record-format.ts";

const commit = fc.stringMatching(/^([\da-f]{40}|[\da-f]{64})$/);
const environment = fc.oneof(
  fc.constantFrom("staging", "Staging", "staging-eu", "staging eu", "staging/eu", "staging.eu", "é"),
  fc.string({ minLength: 1, maxLength: 100 }),
);

test("a record's tag is valid, and belongs to one environment alone", () =>
  fc.assert(
    fc.property(environment, environment, commit, (own, other, id) => {
      const tag = recordTag(own, id);
      expect(tag).toMatch(/^\w[\w.-]{0,127}$/);
      expect(commitsIn([tag, id, "latest"], other)).toEqual(own.toLowerCase() === other.toLowerCase() ? [id] : []);
    }),
    { seed: 16, numRuns: 2000 },
  ));

const record = {
  format: 1,
  environment: "Staging",
  commit: "a".repeat(40),
  digest: `sha256:${"b".repeat(64)}`,
  checks: ["operator-deploy"],
  who: "ci",
  time: "2026-01-02T03:04:05.000Z",
};
const parse = (changes) =>
  parseRecord(JSON.stringify({ ...record, ...changes }), { ...record, environment: "staging" });

test("format 1 is read, also with fields that a later version adds", () => {
  expect(parse({ later: true })).toEqual(record);
});

test.each([{ commit: "c".repeat(40) }, { environment: "qa" }, { digest: "latest" }, { format: undefined }])(
  "a record with %j proves nothing",
  (changes) => expect(parse(changes)).toBeUndefined(),
);

test("a newer format is named as the cause", () => {
  expect(() => parse({ format: 2 })).toThrow(/has format 2, but this version of Slipway reads format 1/);
});

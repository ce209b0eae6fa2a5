import * as fc from "fast-check";
import { expect, test } from "vitest";
import { capOutput } from "./output-limits.ts";

const finding = fc.record(
  { severity: fc.constantFrom("breaking", "info"), message: fc.nat(400).map((length) => 'é"'.repeat(length)) },
  { noNullPrototype: true },
);

test("a list keeps its order and what fits, and says so exactly when it drops something", async () => {
  await fc.assert(
    fc.property(fc.array(finding, { maxLength: 60, size: "max" }), (findings) => {
      const { value, warning } = capOutput("findings", findings);
      expect(Buffer.byteLength(JSON.stringify(value))).toBeLessThanOrEqual(12 * 1024);
      expect(value).toEqual(findings.filter((one) => value.includes(one)));
      expect(warning !== undefined).toBe(value.length < findings.length);
    }),
    { seed: 15 },
  );
});

test("a breaking finding is kept before the others, and a text is never cut in the middle", () => {
  const findings = Array.from({ length: 1000 }, (_, index) => ({ severity: index === 999 ? "breaking" : "info" }));
  expect(capOutput("findings", findings).value.at(-1)).toEqual({ severity: "breaking" });
  expect(capOutput("url", "a".repeat(40_000))).toEqual({
    value: "",
    warning: expect.stringContaining("so it is empty"),
  });
});

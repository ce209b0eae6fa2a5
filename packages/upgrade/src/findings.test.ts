import { Secrets } from "@slipway/core";
import { allowUpgrade, upgradeRules } from "@slipway/steps/inputs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { allowanceFor, allows, judge } from "./findings.ts";

const isAllowed = async (text, seen) => (await allowUpgrade.parse(text, {})).some((one) => allows(one, seen));
const label = {
  rule: "restarted",
  subject: "deployment/web in acme",
  path: ".spec.template.metadata.labels.a",
  what: "It.",
};

test.each([
  ["all", true],
  ["Restarted : Deployment", true],
  ["restarted:deployment/web:spec.template", true],
  ["all:acme", true],
  ["deleted, restarted:.spec.template.metadata.labels.a", true],
  ["recreated", false],
  ["restarted:statefulset", false],
  ["restarted:deployment/we", false],
  ["restarted:deployment:.spec.temp", false],
])("%s accepts a new label: %s", async (text, expected) => {
  expect(await isAllowed(text, label)).toBe(expected);
});

test("the allowance that a fix names accepts its finding, and not that of another rule", async () => {
  const name = fc.stringMatching(/^[a-z][a-zA-Z\d_.[\]",:{/-]{0,12}$/);
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...upgradeRules), name, name, async (rule, subject, path) => {
      const seen = { rule, subject: `${subject} in acme`, path: `.${path}` };
      expect(await isAllowed(allowanceFor(seen), seen)).toBe(true);
      expect(await isAllowed(allowanceFor(seen), { ...seen, rule: "other" })).toBe(false);
    }),
    { seed: 2 },
  );
});

test("a misspelt rule is refused", async () => {
  await expect(allowUpgrade.parse("restartd", {})).rejects.toMatchObject({
    problems: [{ fix: "Did you mean restarted?" }],
  });
});

test("a secret is masked before a long value is cut", () => {
  const [secrets, token] = [new Secrets(), crypto.randomUUID()];
  secrets.add(token);
  const finding = judge(secrets, { ...label, after: `${"x".repeat(140)}${token}${"y".repeat(99)}` }, []);
  expect(JSON.stringify(finding)).not.toContain(token.slice(0, 8));
  expect(finding).toMatchObject({
    severity: "breaking",
    before: null,
    message: expect.stringContaining("was not set"),
  });
});

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { partNames } from "@slipway/forge";
import { planStages } from "./stages.ts";

const intent = { parts: [...partNames], hasExamples: true, isStaging: false, dryRun: false };
const terraformRuns = (more) =>
  planStages({ ...intent, ...more })
    .filter(({ step }) => step === "terraform-apply")
    .map(({ settings }) => settings(new Map()))
    .map((settings) => `${settings["install-from"]} ${settings.mode ?? "as given"}`);

test.each([
  [{ version: "patch" }, ["artifacts plan", "registry as given"]],
  [{ version: "patch", isStaging: true }, ["artifacts test", "registry as given"]],
  [{ version: "patch", mode: "apply" }, ["artifacts plan", "registry as given"]],
  [{ version: "patch", dryRun: true }, ["artifacts plan"]],
  [{ version: "patch", parts: ["provider"] }, ["artifacts plan"]],
  [{ isStaging: true }, ["artifacts test"]],
  [{ mode: "apply" }, ["artifacts apply"]],
  [{ parts: ["examples"] }, ["registry as given"]],
])("%j runs the examples as %j", (more, runs) => {
  expect(terraformRuns(more)).toEqual(runs);
});

test("whatever is selected, the order is safe, and the image and the provider never wait for each other", async () => {
  const intents = fc.record({
    parts: fc.subarray([...partNames], { minLength: 1 }),
    version: fc.constantFrom(undefined, "1.0.0"),
    mode: fc.constantFrom(undefined, "plan", "apply"),
    isStaging: fc.boolean(),
    dryRun: fc.boolean(),
  });
  const required = [
    ["crd-check", "image-publish"],
    ["crd-apply", "operator-deploy"],
    ["provider-check", "crd-apply"],
    ["rehearsal", "operator-deploy"],
    ["operator-deploy", "fresh-build"],
    ["crd-apply", "registry"],
    ["operator-deploy", "registry"],
    ["fresh-build", "provider-publish"],
    ["provider-publish", "registry"],
  ];
  await fc.assert(
    fc.property(intents, (chosen) => {
      const waits = new Map();
      for (const { id, after } of planStages({ ...intent, ...chosen })) {
        waits.set(id, new Set(after.filter((one) => waits.has(one)).flatMap((one) => [one, ...waits.get(one)])));
      }
      for (const [first, then] of required.filter((pair) => pair.every((id) => waits.has(id))))
        expect(waits.get(then)).toContain(first);
      expect(
        waits.get("image-publish")?.has("provider-build") || waits.get("provider-build")?.has("image-publish"),
      ).toBeFalsy();
      expect(waits.has("provider-publish")).toBe(chosen.version !== undefined && chosen.parts.includes("provider"));
      if (!chosen.isStaging) expect(terraformRuns(chosen)).not.toContain("artifacts test");
    }),
    { seed: 9, numRuns: 300 },
  );
});

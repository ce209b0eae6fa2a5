import { kebabCase } from "@slipway/core";
import { versionOrStep, vocabulary } from "@slipway/steps";
import { expect, test } from "vitest";
import { loadSteps } from "./catalog.ts";

test("an input's name means the same in every step", async () => {
  for (const [name, step] of await loadSteps()) {
    for (const [key, input] of Object.entries(step.inputs)) {
      const { parse, description, secret } = vocabulary.get(kebabCase(key)) ?? {};
      const meant = input.parse === versionOrStep.parse && key === "version" ? versionOrStep : { parse, description };
      expect(input, `${key} of ${name}`).toMatchObject(meant);
      expect(input.secret).toBe(secret);
    }
  }
});

import { readdirSync } from "node:fs";
import { kebabCase } from "@slipway/core";
import { expect, test } from "vitest";
import { loadSteps } from "./catalog.ts";
import { versionOrStep } from "./version-or-step.ts";
import { vocabulary } from "./vocabulary.ts";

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

test("no name is defined twice", async () => {
  const files = readdirSync(new URL("inputs", import.meta.url));
  const names = (await Promise.all(files.map((file) => import(`./inputs/${file.replace(".ts", "")}.ts`)))).flatMap(
    Object.keys,
  );
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

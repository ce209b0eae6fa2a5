// The two promises of docs/versions.md, against the first release. node/compatibility.test.ts runs its workflows.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { cliEntry, folderWith, must, root, ship, succeeds } from "./support/programs.ts";
import { listing, newRegistry, releaseOf, requiring } from "./support/registry.ts";
import { releasedBundle } from "./support/released.ts";

const read = (...path) => parse(readFileSync(join(...path), "utf8"));

/** What `list` finds in the release must not be empty, and must all be there today. */
async function expectAllKept(released, list) {
  const [before, today] = await Promise.all([list(released), list({ folder: root, entry: cliEntry })]);
  expect(before).not.toEqual([]);
  expect(before.filter((one) => !today.includes(one))).toEqual([]);
}

test("every action is still there, with every input and output, and no optional input has become required", async ({
  skip,
}) => {
  await expectAllKept(await releasedBundle(skip), ({ folder }) =>
    readdirSync(join(folder, "actions")).flatMap((name) => {
      const { inputs } = read(folder, "actions", name, "action.yml");
      const optional = Object.keys(inputs).filter((input) => !inputs[input].description.endsWith("Required."));
      const outputs = readFileSync(join(folder, "actions", name, "README.md"), "utf8").matchAll(
        /^\| `([\w-]+)` +\| (string|boolean|JSON) +\|/gm,
      );
      return [
        ...Object.keys(inputs).map((input) => `${name} takes ${input}`),
        ...optional.map((input) => `${name} can do without ${input}`),
        ...Object.keys(read(folder, "actions", name, "action.yml").outputs).map((output) => `${name} gives ${output}`),
        ...[...outputs].map(([, output, type]) => `${name} gives ${output} as ${type}`),
      ];
    }),
  );
});

test("every command is still there, with every flag and output", async ({ skip }) => {
  await expectAllKept(await releasedBundle(skip), async ({ entry }) => {
    const help = (...args) => must(process.execPath, [entry, ...args, "--help"]);
    const found = [];
    for (const [, command] of (await help()).matchAll(/^ {2}([a-z-]+) {2}/gm))
      for (const [, word] of (await help(command)).matchAll(/^ {2}(\S+)/gm)) found.push(`${command} ${word}`);
    return found;
  });
});

test("the reusable workflow still has every input with its default, every secret and every output", async ({
  skip,
}) => {
  await expectAllKept(await releasedBundle(skip), ({ folder }) => {
    const { inputs, secrets, outputs } = read(folder, ".github/workflows/pipeline.yml").on.workflow_call;
    return [
      ...Object.entries(inputs).map(([name, input]) => `input ${name}: ${input.type} = ${input.default}`),
      ...Object.entries(secrets).map(([name, secret]) => `secret ${name}: required ${secret.required}`),
      ...Object.keys(outputs).map((name) => `output ${name}`),
    ];
  });
});

test("slipway.yaml may still hold every key", async ({ skip }) => {
  const keys = Object.keys(read((await releasedBundle(skip)).folder, "slipway.schema.json").properties);
  expect(keys).toContain("bucket");
  const cwd = folderWith({ "slipway.yaml": keys.map((key) => `${key}:\n`).join("") });
  await ship("changes", {}, { cwd });
});

test.for([
  ["static", {}],
  ["listing", listing],
])("the %s registry that it stored takes the same release again, and a new one", async ([, options], { skip }) => {
  const { entry } = await releasedBundle(skip);
  const [registry, first, second] = await Promise.all([newRegistry(options), releaseOf("1.0.0"), releaseOf("1.1.0")]);
  await succeeds(registry.publish(first, {}, { entry }));
  const stored = await registry.history();

  expect((await succeeds(registry.publish(first))).outputs.published).toBe(false);
  expect(await registry.history()).toEqual(stored);
  expect((await registry.publish(await releaseOf("1.0.0", { content: "other" }))).status).toBe(1);

  expect((await succeeds(registry.publish(second))).outputs.published).toBe(true);
  expect(await registry.listed()).toEqual(["1.0.0", "1.1.0"]);
  for (const version of ["1.0.0", "1.1.0"]) {
    await succeeds(registry.verify({ version }));
    const installed = await must("terraform", ["init", "-no-color"], { cwd: requiring(registry.provider, version) });
    expect(installed).toContain(`Installed ${registry.provider} v${version} (self-signed`);
  }
});

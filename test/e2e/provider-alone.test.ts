// The fixture's provider fails when it is configured, so a fragment that was planned or applied would fail these tests.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { tools } from "./support/demo-provider.ts";
import { edit, folderWith, must, ship, slipway } from "./support/programs.ts";
import { fragments, ownRelease, providerAlone } from "./support/provider-alone.ts";
import { key, newRegistry } from "./support/registry.ts";

const platforms = `${process.platform}/${process.arch === "x64" ? "amd64" : process.arch}`;
const verdicts = ({ outputs }) =>
  Object.fromEntries(outputs["not-run"].map(({ folder, validation }) => [folder, validation]));
const errors = ({ stderr }) => stderr.match(/^error: .*/gm) ?? [];
const allPassed = {
  "examples/actions/garden_water": "passed",
  "examples/data-sources/garden_soil": "passed",
  "examples/ephemeral-resources/garden_key": "passed",
  "examples/functions/label": "passed",
  "examples/provider": "passed",
  "examples/resources/garden_bed": "passed",
};

test("init, doctor and pipeline ship it as it is, and an unknown argument in a fragment stops the release", async () => {
  const [cwd, registry] = await Promise.all([providerAlone(), newRegistry({ type: "garden" })]);
  const options = { cwd, env: { SLIPWAY_GPG_PRIVATE_KEY: key.privateKey, SLIPWAY_PLATFORMS: platforms } };
  const { provider, bucket, "s3-endpoint": endpoint } = registry.inputs;
  await ship("init", { actions: "OWNER/slipway@v1", provider, bucket, "s3-endpoint": endpoint }, options);
  await ship("doctor", {}, options);

  const first = await ship("pipeline", { version: "1.0.0" }, options);
  expect(first.outputs).toMatchObject({ published: true, results: [] });
  expect(verdicts(first)).toEqual(allPassed);
  expect(first.stderr).toMatch(/examples\/provider +not run +A fragment for the docs/);
  expect(await must("git", ["diff", "--name-only"], { cwd })).toBe("");
  expect(readFileSync(join(cwd, ".github/workflows/release.yml"), "utf8")).toBe(ownRelease);

  edit(join(cwd, "examples/resources/garden_bed/resource.tf"), "rows ", "rose ");
  const second = await slipway("pipeline", { version: "1.0.1" }, options);
  expect(second.status).toBe(1);
  expect(errors(second)).toEqual([expect.stringMatching(/garden_bed\/resource\.tf:8: .*"rose" is not expected/)]);
  expect(await registry.listed()).toEqual(["1.0.0"]);
});

describe("on the fresh build", () => {
  // The address need not end as the provider's types begin.
  const provider = "a.test/acme/yard";
  const artifacts = folderWith();
  const run = (files, more = {}) =>
    slipway(
      "terraform-apply",
      { provider, artifacts, "install-from": "artifacts", mode: "test", ...more },
      { cwd: folderWith(files) },
    );
  beforeAll(async () => {
    const inputs = { provider, artifacts, platforms, version: "1.0.0", "provider-directory": "." };
    await ship("provider-build", inputs, { cwd: await providerAlone() });
  });

  test.for(tools)("%s passes the fragments, and says what it is too old to validate", async (terraform) => {
    const ran = await run(fragments, { terraform });
    expect(ran.status, ran.stderr).toBe(0);
    const partial = {
      "terraform-1.5.7": ["actions/garden_water", "ephemeral-resources/garden_key", "functions/label"],
      terraform: [],
      tofu: ["actions/garden_water"],
    }[terraform].map((name) => `examples/${name}`);
    expect(verdicts(ran)).toEqual({ ...allPassed, ...Object.fromEntries(partial.map((name) => [name, "partial"])) });
    for (const name of partial) expect(ran.stderr).toContain(`${name} is not fully validated`);
  });

  const bed = (more) => `resource "garden_bed" "a" {\n  name = var.name\n  ${more}\n}\n`;
  const everywhere = {
    provider: ['provider "garden" {\n  endpoint = var.url\n  wrong = 1\n}\n', 3],
    "resources/argument": [bed("wrong = local.missing"), 3],
    "resources/block": [bed("wrong {}"), 3],
    "resources/in_block": [bed("fence {\nwrong = 1\n}"), 4],
    "resources/in_dynamic": [bed('dynamic "fence" {\nfor_each = var.all\ncontent {\nwrong = 1\n}\n}'), 6],
    "resources/in_object": [bed('plants = [{ name = "mint", wrong = 1 }]'), 3],
    "resources/counted": [bed("count = var.some\nwrong = 1"), 4],
    "resources/abridged": ['resource "garden_bed" "a" {\n  # ...\n  wrong = 1\n}\n', 3],
    "resources/windows": [`\uFEFF${bed("wrong = 1").replaceAll("\n", "\r\n")}`, 3],
    "resources/type": ['\nresource "garden_wrong" "a" {}\n', 2],
    "resources/imported": ['import {\n  to = garden_wrong.a\n  id = "1"\n}\n', 2],
    "resources/read": [`${bed("")}output "o" {\n  value = garden_bed.a.wrong\n}\n`, 6],
    "resources/cycle": [
      `${bed("rows = garden_bed.b.rows")}resource "garden_bed" "b" {\n  name = garden_bed.a.id\n}\n`,
      1,
    ],
    "resources/syntax": ['resource "garden_bed" "a" {\n  name = = 1\n}\n', 2],
    "data-sources/argument": ['data "garden_soil" "a" {\n  wrong = 1\n}\n', 2],
    "complete/nested": [bed("wrong = 1"), 3],
  };
  const newer = {
    "ephemeral-resources/argument": ['ephemeral "garden_key" "a" {\n  wrong = 1\n}\n', 2],
    "functions/name": ['output "o" {\n  value = provider::garden::wrong("a")\n}\n', 2],
  };
  const newest = { "actions/argument": ['action "garden_water" "a" {\n  config {\n    wrong = 1\n  }\n}\n', 3] };

  test.for([
    ["terraform-1.5.7", everywhere],
    ["tofu", { ...everywhere, ...newer }],
    ["terraform", { ...everywhere, ...newer, ...newest }],
  ])("%s finds each mistake, at its file and line", async ([terraform, mistakes]) => {
    const all = Object.entries(mistakes).map(([name, [text, line]]) => [`examples/${name}/main.tf`, text, line]);
    const ran = await run({ ...Object.fromEntries(all), "examples/resources/right/main.tf": bed("") }, { terraform });
    expect(ran.status).toBe(1);
    const places = errors(ran).map((error) => /\S+\.tf:\d+/.exec(error)?.[0]);
    expect(new Set(places), ran.stderr).toEqual(new Set(all.map(([file, , line]) => `${file}:${line}`)));
    expect(verdicts(ran)["examples/resources/right"]).toBe("passed");
    expect(ran.stderr).not.toContain("slipway_");
  });

  test("beside an example that runs, every other folder is named with its reason", async () => {
    const ran = await run({
      "examples/whole/main.tf": `terraform {\n  required_providers {\n    garden = { source = "${provider}" }\n  }\n}\nmodule "m" {\n  source = "../modules/used"\n}\n`,
      "examples/modules/used/main.tf": "",
      "examples/modules/unused/main.tf": bed(""),
      "examples/more/deep/main.tf.json": "{}",
      "examples/resources/misspelt/main.tf": 'resource "gardn_bed" "a" {}\n',
      "examples/whole/.terraform/modules/downloaded/main.tf": "not read",
    });
    expect(ran.outputs, ran.stderr).toMatchObject({
      results: [{ example: "examples/whole", status: "done" }],
      "not-run": [
        {
          folder: "examples/modules/unused",
          validation: "passed",
          reason: expect.stringContaining("no example calls"),
        },
        { folder: "examples/modules/used", validation: "none", reason: expect.stringContaining("examples/whole") },
        { folder: "examples/more/deep", validation: "partial", reason: expect.stringContaining("JSON") },
        {
          folder: "examples/resources/misspelt",
          validation: "partial",
          reason: expect.stringContaining("does not use"),
        },
      ],
    });
  });

  test("from the registry, fragments are named as not validated", async () => {
    const ran = await run(fragments, { "install-from": "registry", mode: "apply" });
    expect(ran.status, ran.stderr).toBe(0);
    expect(Object.values(verdicts(ran))).toEqual(Object.keys(allPassed).map(() => "none"));
    expect(ran.stderr).toContain("No example to run; 6 folders not run");
  });
});

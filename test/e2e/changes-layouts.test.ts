import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, must, ship } from "./support/programs.ts";
import { commitFiles, gitIn, repositoryWith } from "./support/repositories.ts";

async function changes(cwd, inputs = { base: "HEAD~1", head: "HEAD" }) {
  const { outputs, stderr } = await ship("changes", inputs, { cwd });
  const parts = ["crds", "operator", "provider", "examples"].filter((part) => outputs[`${part}-changed`]);
  return { parts: parts.join(" "), stderr };
}

/** The parts that each file calls for, when it alone changes. */
async function expectParts(cwd, expected) {
  const found = {};
  for (const file of Object.keys(expected)) {
    const text = (await gitIn(cwd, "ls-files", file)) ? readFileSync(join(cwd, file), "utf8") : "";
    await commitFiles(cwd, { [file]: `${text}\n` });
    found[file] = (await changes(cwd)).parts;
  }
  expect(found).toEqual(expected);
}

const goMod = (name, more = "") => `module example.com/${name}\n\ngo 1.24\n${more}`;
const goFile = (name, ...imports) =>
  `package ${name}\n\n${imports.map((path) => `import _ "example.com/${path}"\n`).join("")}\nfunc main() {}\n`;
const moduleCall = (source) => `module "m" {\n  source = "${source}"\n}\n`;

test("in a workspace, the provider changes with the modules that Go compiles it from", async () => {
  const cwd = await repositoryWith({
    "go.work": "go 1.24\r\n\r\nuse (\r\n\t.\r\n\t./client // ours\r\n\t./wire\r\n\t./provider\r\n)\r\n",
    Dockerfile: "FROM scratch\n",
    "go.mod": goMod("op"),
    "main.go": goFile("main"),
    "client/go.mod": goMod("client"),
    "client/client.go": goFile("client", "wire"),
    "wire/go.mod": goMod("wire"),
    "wire/wire.go": 'package wire\n\nimport _ "embed"\n\n//go:embed *.md\nvar Help string\n',
    "wire/help.md": "",
    "provider/go.mod": goMod("provider"),
    "provider/main.go": goFile("main", "client"),
  });
  const compiled = await must("go", ["list", "-deps", "-f", "{{with .Module}}{{.}}{{end}}", "./provider"], { cwd });
  expect(compiled.split("\n")).toEqual(["example.com/wire", "example.com/client", "example.com/provider"]);
  await expectParts(cwd, {
    "client/client.go": "operator provider",
    "wire/wire.go": "operator provider",
    "wire/help.md": "provider",
    "go.work": "operator provider",
    "main.go": "operator",
    "provider/main.go": "provider",
  });
});

test.each([
  ["named", { "slipway.yaml": "provider-directory: .\n" }],
  ["found by its go.mod", {}],
])("a provider alone at the root, %s, never counts as an operator", async (_, settings) => {
  const cwd = await repositoryWith({
    ...settings,
    "go.mod": goMod("p", "require (\n\tgithub.com/hashicorp/terraform-plugin-go v0.29.0\n\tk8s.io/api v0.36.2\n)\n"),
    "main.go": goFile("main"),
    Dockerfile: "FROM scratch\n",
    "api/client.go": goFile("api"),
    "examples/resources/p_thing/resource.tf": 'resource "p_thing" "a" {}\n',
  });
  await expectParts(cwd, {
    "main.go": "provider",
    "api/client.go": "provider",
    "terraform-registry-manifest.json": "provider",
    "examples/resources/p_thing/resource.tf": "examples",
    "docs/index.md": "",
    "slipway.yaml": "provider examples",
  });
  expect((await changes(cwd, { base: "missing" })).parts).toBe("provider examples");
});

test("a provider at the root beside an operator changes with the Go code", async () => {
  const cwd = await repositoryWith({
    "slipway.yaml": "provider-directory: .\n",
    "go.mod": goMod("both"),
    "main.go": goFile("main"),
    "deployments/k8s/operator.yaml": "",
  });
  await expectParts(cwd, { "main.go": "operator provider", "deployments/k8s/operator.yaml": "operator" });
});

test("`image` alone shows an operator, also one that imports a Terraform provider", async () => {
  const cwd = await repositoryWith({
    "slipway.yaml": "image: a.test/op\nbuilder: ko\n",
    "go.mod": goMod("op", "require github.com/hashicorp/terraform-plugin-go v0.29.0\n"),
  });
  await expectParts(cwd, { "main.go": "operator" });
});

test("the examples change with the local modules that they call, at any depth", async () => {
  const cwd = await repositoryWith({
    "examples/a/main.tf": `\uFEFF${moduleCall("../../modules/job").replaceAll("\n", "\r\n")}`,
    "modules/job/main.tf.json": JSON.stringify({ module: { m: { source: "../base" } } }),
    "modules/base/main.tf": "",
    "modules/unused/main.tf": "",
  });
  await expectParts(cwd, {
    "modules/job/script.sh": "examples",
    "modules/base/main.tf": "examples",
    "modules/base/README.md": "",
    "modules/unused/main.tf": "",
  });
  await gitIn(cwd, "rm", "-r", "modules/base");
  expect((await changes(cwd, { base: "HEAD" })).parts).toBe("examples");

  await commitFiles(cwd, { "examples/a/main.tf": "terraform {\n  = =\n" });
  await commitFiles(cwd, { "modules/unused/main.tf": "locals {}\n" });
  expect(await changes(cwd)).toEqual({
    parts: "examples",
    stderr: expect.stringContaining("examples/a/main.tf cannot be read"),
  });
});

test("the operator changes with a named build context, and with a module outside its own", async () => {
  const cwd = await repositoryWith({
    "slipway.yaml": "context: op\nbuild-contexts:\n  common: common\n",
    "op/Dockerfile": "FROM scratch\n",
    "op/go.mod": goMod("op", "replace example.com/lib => ../lib\n"),
    "lib/go.mod": goMod("lib"),
    "common/file": "",
  });
  await expectParts(cwd, { "common/file": "operator", "lib/lib.go": "operator", "other/file": "" });
});

test("a submodule's files are compared, and all of it counts where the clone lacks them", async () => {
  const shared = await repositoryWith({ "go.mod": goMod("shared"), "tf/main.tf": "" });
  const cwd = await repositoryWith(
    {
      "provider/go.mod": goMod("provider", "replace example.com/shared => ../shared\n"),
      "examples/a/main.tf": moduleCall("../../shared/tf"),
    },
    { shared },
  );
  await gitIn(cwd, "config", "--file=.gitmodules", "submodule.shared.ignore", "all");
  await commitFiles(cwd);
  for (const [file, parts] of [
    ["a.go", "provider"],
    ["tf/more.tf", "examples"],
    ["README.md", ""],
  ]) {
    folderWith({ [file]: "" }, join(cwd, "shared"));
    expect((await changes(cwd, { base: "HEAD" })).parts, `${file}, not committed`).toBe(parts);
    await commitFiles(join(cwd, "shared"));
    await gitIn(cwd, "update-index", "shared");
    await commitFiles(cwd);
    expect((await changes(cwd)).parts, file).toBe(parts);
  }

  const clone = folderWith();
  await gitIn(clone, "clone", cwd, ".");
  expect(await changes(clone)).toEqual({
    parts: "provider examples",
    stderr: expect.stringContaining("All of the submodule shared counts as changed"),
  });
});

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { action, cliEntry, folderWith, must, root, ship, slipway, start, unique } from "./support/programs.ts";

const cli = (...args) => start(process.execPath, [cliEntry, ...args]);
const provider = {
  "provider/go.mod": "module a.test/p\n\ngo 1.26\n",
  "provider/main.go": "package main\n\nfunc main() {}\n",
};

describe.each([
  ["a terminal", slipway],
  ["a workflow", action],
])("in %s, the process", (_, host) => {
  const refusedWith = (probe) =>
    host("provider-build", {}, { env: { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(probe)}` } });

  test("ends by itself, as a forced exit can deadlock in Node", async () => {
    const ran = await refusedWith('process.on("beforeExit", () => console.error("nothing left to do"))');
    expect(ran).toMatchObject({ status: 2, stderr: expect.stringContaining("nothing left to do") });
  });

  test("ends with its status although something is left open", async () => {
    expect((await refusedWith("setTimeout(() => process.exit(9), 20_000)")).status).toBe(2);
  });
});

describe("bad input", () => {
  const config = "\uFEFFprovider: not an address\r\nbuckit: b\r\n";
  const causes = [
    /slipway\.yaml:1: `provider`: "not an address" is not a source address/,
    /slipway\.yaml:2: "buckit" is not a setting\.(\n|%0A) +Did you mean `bucket`\?/,
    /platfroms` is not an input of this step\.(\n|%0A) +Did you mean `(--)?platforms`\?/,
    /SLIPWAY_LDFLAG is not an input of Slipway/,
    /`version` is not set/,
    /go was not found on PATH/,
  ];

  test.each([
    ["a terminal", slipway],
    ["a workflow", action],
  ])("in %s, every mistake is listed with exit 2 and no stack trace", async (_, host) => {
    const cwd = folderWith({ ...provider, "slipway.yaml": config });
    const { status, stdout, stderr } = await host(
      "provider-build",
      { platfroms: "linux/amd64" },
      { cwd, env: { PATH: cwd, SLIPWAY_LDFLAG: "-s" } },
    );
    expect(status).toBe(2);
    for (const cause of causes) expect(stdout + stderr).toMatch(cause);
    expect(stdout + stderr).not.toMatch(/\bat .*:\d+:\d+/);
    expect(readdirSync(cwd).sort()).toEqual(["provider", "slipway.yaml"]);
  });

  test("a mistake in slipway.yaml stops a step whose own inputs are fine", async () => {
    const cwd = folderWith({ "slipway.yaml": "buckit: b\n" });
    expect((await slipway("keygen", { "key-directory": "keys" }, { cwd })).status).toBe(2);
    expect(readdirSync(cwd)).toEqual(["slipway.yaml"]);
  });

  test("in a workflow, a mistake in a file is an annotation at its line", async () => {
    const cwd = folderWith({ "sub/slipway.yaml": "\nbuckit: b\n" });
    const { log, summary } = await action("crd-apply", { "working-directory": "sub" }, { cwd });
    expect(log).toContain("::error title=crd-apply,file=sub/slipway.yaml,line=2::");
    expect(summary).toContain("Did you mean `bucket`?");
  });

  test.each([
    [["crd-aply"], "Did you mean crd-apply?"],
    [["constructor"], "is not a step"],
    [[], "Usage: slipway STEP"],
    [["crd-apply", "--config", "staging.yaml"], "`config`: There is no file"],
    [["crd-apply", "--working-directory", "nowhere"], "`working-directory`: There is no folder"],
  ])("slipway %j", async (args, cause) => {
    expect(await cli(...args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  });
});

test("help and version go to standard output", async () => {
  expect(await cli("--help")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/crd-generate[^]*terraform-apply/),
  });
  expect(await cli("provider-publish", "--help")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("--gpg-private-key-file PATH"),
  });
  expect((await cli("--version")).stdout.trim()).toBe(
    JSON.parse(readFileSync(join(root, "package.json"), "utf8")).version,
  );
});

test("a flag outranks a variable, which outranks the file; an empty value is unset", async () => {
  const cwd = folderWith({
    ...provider,
    "slipway.yaml": "provider: a.test/b/c\nversion: 1.0.0\nplatforms: linux/amd64\n",
  });
  const version = async (flag, variable) =>
    (await ship("provider-build", { version: flag }, { cwd, env: { SLIPWAY_VERSION: variable } })).outputs.version;
  expect([await version("3.0.0", "2.0.0"), await version("", "2.0.0"), await version("", "")]).toEqual([
    "3.0.0",
    "2.0.0",
    "1.0.0",
  ]);
  expect((await action("provider-build", { version: "" }, { cwd })).outputs.version).toBe("1.0.0");
  expect(readdirSync(cwd).sort()).toEqual(["provider", "slipway.yaml"]);
});

describe("secrets", () => {
  test("a child gets no input, and no credential that is not its own", async () => {
    const cwd = folderWith(provider);
    const spy = folderWith({
      go: `#!/bin/sh\nenv >>${cwd}/seen\necho "$@" >>${cwd}/seen\nexec ${await must("which", ["go"])} "$@"\n`,
    });
    const [key, token] = [unique("key"), unique("token")];
    const env = {
      PATH: `${spy}:${process.env.PATH}`,
      SLIPWAY_GPG_PRIVATE_KEY: key,
      TF_TOKEN_a_test: token,
      ACTIONS_RUNTIME_TOKEN: token,
    };
    const { status } = await action(
      "provider-build",
      { provider: "a.test/b/c", version: "1.0.0", platforms: "linux/amd64" },
      { cwd, env },
    );
    expect(status).toBe(0);
    const seen = readFileSync(join(cwd, "seen"), "utf8");
    expect(seen).toContain("GOOS=linux");
    for (const withheld of [key, token, process.env.AWS_SECRET_ACCESS_KEY, "INPUT_"])
      expect(seen).not.toContain(withheld);
  });

  test("a secret that a tool prints reaches no log, summary, output or result, and its words are not obeyed", async () => {
    const token = unique("token");
    const cwd = folderWith({
      "examples/good/main.tf": 'variable "token" {}\noutput "echo" { value = "was ${var.token}" }\n',
      "examples/bad/main.tf": `variable "token" {}
        resource "terraform_data" "a" {
          provisioner "local-exec" { command = "echo $TF_VAR_token; echo; echo '::set-output name=a::b'; echo '##[error]c'; exit 1" }
        }`,
    });
    const { status, log, stdout, summary, outputs, temp } = await action(
      "terraform-apply",
      { "terraform-env": `TF_VAR_token=${token}`, "allow-local-state": "true" },
      { cwd },
    );
    const result = readFileSync(join(temp, "slipway/results/terraform-apply.json"), "utf8");

    expect(status).toBe(1);
    expect(stdout).toContain(`::add-mask::${token}\n`);
    expect(JSON.parse(result)).toMatchObject({ step: "terraform-apply", status: "failed" });
    expect(log).toContain("***");
    expect(log + summary + JSON.stringify(outputs) + result).not.toContain(token);
    expect(log).not.toMatch(/^\s*::set-output|##\[/m);
    expect(readdirSync(temp).filter((name) => name.startsWith("slipway-"))).toEqual([]);
  });
});

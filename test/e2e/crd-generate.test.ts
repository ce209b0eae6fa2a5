import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findControllerGen } from "../../packages/crd/src/controller-gen.ts";
import { commitAll, copySample } from "../demo/team.ts";
import { action, edit, folderWith, must, ship, slipway } from "./support/programs.ts";

const status = (cwd) => must("git", ["status", "--porcelain"], { cwd });

test("check fails with a diff and annotations for changed and deleted types, and touches nothing; a plain run fixes both", async () => {
  const cwd = await copySample();
  expect((await ship("crd-generate", { check: true }, { cwd })).outputs).toEqual({ changed: false, files: [] });

  edit(join(cwd, "api/v1alpha1/function_types.go"), "MinLength=1", "MinLength=7");
  edit(join(cwd, "api/v1alpha1/groupversion.go"), ", &Job{}, &JobList{}", "");
  rmSync(join(cwd, "api/v1alpha1/job_types.go"));
  folderWith({ "config/crd/bases/other.io_widgets.yaml": "controller-gen.kubebuilder.io/version: v0.21.0\n" }, cwd);
  await commitAll(cwd, "Change the API");
  const files = [
    "api/v1alpha1/zz_generated.deepcopy.go",
    "config/crd/bases/sample.slipway.test_functions.yaml",
    "config/crd/bases/sample.slipway.test_jobs.yaml",
  ];

  const checked = await action("crd-generate", { check: "true" }, { cwd });
  expect(checked).toMatchObject({ status: 1, outputs: { changed: "true", files: JSON.stringify(files) } });
  const line =
    readFileSync(join(cwd, files[1]), "utf8")
      .split("\n")
      .findIndex((text) => text.includes("minLength")) + 1;
  expect(checked.log).toMatch(
    new RegExp(`::error title=crd-generate,file=${files[1]},line=${line}::.*\\+ +minLength: 7`),
  );
  expect(checked.log).toMatch(/::error .*_jobs\.yaml.*no longer exists/);
  expect(await status(cwd)).toBe("");

  await ship("crd-generate", {}, { cwd });
  expect(await status(cwd)).toBe(`M ${files[0]}\n M ${files[1]}\n D ${files[2]}`);
  expect(readFileSync(join(cwd, files[0]), "utf8")).toContain("SPDX-License-Identifier: MIT");
});

test("a kubebuilder project that its own Makefile generated shows no drift, with RBAC, webhooks and several packages", async () => {
  const cwd = await copySample();
  await must("cp", [
    await must("go", ["tool", "-n", "controller-gen"], { cwd }),
    join(folderWith({ "bin/.keep": "" }, cwd), "bin/controller-gen"),
  ]);
  edit(join(cwd, "go.mod"), /^tool .*/m, "");
  const webhook =
    "path=/v,mutating=false,failurePolicy=fail,sideEffects=None,groups=a,resources=b,verbs=create,versions=v1,name=v.a.test,admissionReviewVersions=v1";
  folderWith(
    {
      Makefile: "CONTROLLER_TOOLS_VERSION ?= v0.21.0\n",
      "api/shared/types.go":
        "// +kubebuilder:object:generate=true\npackage shared\n\ntype Limits struct{ All []int }\n",
      "internal/markers/markers.go": `package markers\n\n// +kubebuilder:rbac:groups=a,resources=b,verbs=get\n// +kubebuilder:webhook:${webhook}\n`,
    },
    cwd,
  );
  const generators = "rbac:roleName=manager-role webhook crd:maxDescLen=0 paths=./internal/markers";
  await must(
    "bin/controller-gen",
    [
      ...generators.split(" "),
      "object:headerFile=hack/boilerplate.go.txt",
      "paths=./api/...",
      "output:crd:artifacts:config=config/crd/bases",
    ],
    { cwd },
  );
  const { outputs, stderr } = await ship("crd-generate", { check: true, generators }, { cwd });
  expect(outputs.changed).toBe(false);
  expect(stderr).toContain(join(cwd, "bin/controller-gen"));

  const gone = ["api/shared/zz_generated.deepcopy.go", "config/rbac/role.yaml", "config/webhook/manifests.yaml"];
  for (const file of gone) rmSync(join(cwd, file));
  expect((await ship("crd-generate", { generators }, { cwd })).outputs.files).toEqual(gone);
});

test.each([
  ["an unknown type", "Function string", "Function Strnig", "unknown type Strnig"],
  ["a syntax error", "Function string", "Function string )", "expected"],
])("%s is shown at its file and line, and nothing is written", async (_, from, to, cause) => {
  const cwd = await copySample();
  const file = "api/v1alpha1/job_types.go";
  edit(join(cwd, file), from, to);
  const line =
    readFileSync(join(cwd, file), "utf8")
      .split("\n")
      .findIndex((text) => text.includes(to)) + 1;
  const { status: exit, stderr } = await slipway("crd-generate", {}, { cwd });
  expect(exit).toBe(1);
  expect(stderr).toMatch(new RegExp(`^error: ${file}:${line}: .*${cause}`, "m"));
  expect(stderr).not.toContain("Usage:");
  expect(await status(cwd)).toBe(`M ${file}`);
});

const stale = "#!/bin/sh\necho Version: v0.17.0\n";

test.each([
  [
    "the Makefile's version outranks a stale bin/",
    { Makefile: "CONTROLLER_TOOLS_VERSION ?= v0.19.0\r\n", "bin/controller-gen": stale },
    undefined,
    "v0.19.0",
  ],
  [
    "the existing CRDs name the version",
    { "crds/a.yaml": "    controller-gen.kubebuilder.io/version: v0.18.0\r\n" },
    undefined,
    "v0.18.0",
  ],
  ["a version can be asked for", { "bin/controller-gen": stale }, "0.20.1", "v0.20.1"],
])("%s", async (_, files, given, version) => {
  const directory = folderWith(files);
  const { args } = await findControllerGen(
    { directory, env: process.env, signal: new AbortController().signal },
    given,
    join(directory, "crds"),
  );
  expect(args).toEqual(["run", `sigs.k8s.io/controller-tools/cmd/controller-gen@${version}`]);
});

test("with no controller-gen anywhere, the fix is named", async () => {
  expect(await slipway("crd-generate", {}, { cwd: folderWith({ "api/doc.go": "package api\n" }) })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("go get -tool"),
  });
});

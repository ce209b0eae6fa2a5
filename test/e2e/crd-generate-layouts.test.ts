import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commitAll, copySample } from "../demo/team.ts";
import { edit, folderWith, must, ship, slipway } from "./support/programs.ts";

const status = (cwd) => must("git", ["status", "--porcelain"], { cwd });
const read = (cwd, file) => readFileSync(join(cwd, file), "utf8");
const deepCopy = "api/v1alpha1/zz_generated.deepcopy.go";

const makefile = `CONTROLLER_GEN ?= go tool controller-gen
YEAR ?= $(shell date +%Y)
HEADER = headerFile="hack/boilerplate.go.txt"

manifests: ## CRDs, roles and apply configurations.
\t$(CONTROLLER_GEN) rbac:roleName=manager-role crd:maxDescLen=0 applyconfiguration:$(HEADER) \\
\t  paths="./api/...;./internal/markers" output:crd:artifacts:config=config/crd/bases

generate:
\t$(CONTROLLER_GEN) object:$(HEADER),year=$(YEAR) paths="./api/..."
`;

test(
  "what make generated in an earlier year is no drift, and every generator of the Makefile is checked",
  { tags: "long" },
  async () => {
    const cwd = folderWith(
      {
        Makefile: makefile,
        "hack/boilerplate.go.txt": "/*\nCopyright YEAR Acme.\n*/\n",
        "internal/markers/markers.go": "package markers\n\n// +kubebuilder:rbac:groups=a,resources=b,verbs=get\n",
      },
      await copySample(),
    );
    edit(join(cwd, "api/v1alpha1/groupversion.go"), "// +groupName", "// +kubebuilder:ac:generate=true\n// +groupName");
    edit(
      join(cwd, "api/v1alpha1/job_types.go"),
      "// +kubebuilder:subresource",
      "// +kubebuilder:resource:path=jobs\n$&",
    );
    await must("make", ["manifests", "generate", "YEAR=2019"], { cwd });
    await commitAll(cwd, "Generate");
    expect(read(cwd, deepCopy)).toContain("Copyright 2019");
    const released = { generators: "rbac:roleName=manager-role webhook" };
    for (const inputs of [{}, released]) {
      const { outputs, stderr } = await ship("crd-generate", { ...inputs, check: true }, { cwd });
      expect(outputs.files).toEqual([]);
      expect(stderr).not.toContain("warning");
    }

    edit(join(cwd, "api/v1alpha1/job_types.go"), "type JobSpec struct {", '$&\n\tTags []string `json:"tags"`\n');
    edit(join(cwd, "internal/markers/markers.go"), "verbs=get", "verbs=list");
    await commitAll(cwd, "Change the API");
    const checked = await slipway("crd-generate", { ...released, check: true }, { cwd });
    expect(checked.status).toBe(1);
    expect(checked.outputs.files).toEqual(
      expect.arrayContaining([
        deepCopy,
        "api/v1alpha1/applyconfiguration/api/v1alpha1/jobspec.go",
        "config/rbac/role.yaml",
      ]),
    );
    expect(await status(cwd)).toBe("");

    await ship("crd-generate", {}, { cwd });
    await commitAll(cwd, "Generate");
    await must("make", ["manifests", "generate", "YEAR=2019"], { cwd });
    expect(await status(cwd)).toBe("");

    rmSync(join(cwd, deepCopy));
    await ship("crd-generate", {}, { cwd });
    expect(read(cwd, deepCopy)).toContain(`Copyright ${new Date().getFullYear()} Acme.`);
  },
);

test.each([
  ["on its own", {}],
  ["in a workspace", { "go.work": "go 1.26.0\n\nuse (\n\t.\n\t./api\n)\n" }],
])("api/ as a module %s gets the same files as in the root's module", async (_, files) => {
  const cwd = await copySample();
  const program = await must("go", ["tool", "-n", "controller-gen"], { cwd });
  const goMod = read(cwd, "go.mod").replace(/^module .*/, "$&/api");
  await commitAll(folderWith({ ...files, "api/go.mod": goMod, "api/go.sum": read(cwd, "go.sum") }, cwd), "Split");
  for (const path of [deepCopy, "config"]) rmSync(join(cwd, path), { recursive: true });

  const { outputs } = await ship("crd-generate", { "controller-gen": program }, { cwd });
  expect(outputs.files).toHaveLength(3);
  expect(await status(cwd)).toBe("");
});

test("API folders that give no file at all fail the step", async () => {
  const cwd = folderWith({ "plain/doc.go": "package plain\n" }, await copySample());
  expect(await slipway("crd-generate", { api: "plain", check: true }, { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("generated nothing from plain"),
  });
});

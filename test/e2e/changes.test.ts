import { join } from "node:path";
import { expect, test } from "vitest";
import { commitAll, copySample } from "../demo/team.ts";
import { folderWith, must, ship } from "./support/programs.ts";

const all = "crds operator provider examples";

async function repository() {
  const cwd = await copySample();
  const git = (...args) => must("git", args, { cwd });
  const commit = async (files) => {
    await commitAll(folderWith(files, cwd), "Change");
    return git("rev-parse", "HEAD");
  };
  return { cwd, git, commit, start: await git("rev-parse", "HEAD") };
}

async function changes(cwd, event, inputs) {
  const env = event && {
    GITHUB_EVENT_NAME: "event",
    GITHUB_EVENT_PATH: join(folderWith({ event: JSON.stringify(event) }), "event"),
  };
  const { outputs, stderr } = await ship("changes", inputs, { cwd, env });
  return {
    parts: all
      .split(" ")
      .filter((part) => outputs[`${part}-changed`])
      .join(" "),
    base: outputs.base,
    stderr,
  };
}

test("each push calls for its own parts, and says why", async () => {
  const { cwd, git, commit } = await repository();
  const pushes = [
    ["api/v1alpha1/new.go", "crds operator"],
    ["config/crd/bases/new.yaml", "crds"],
    ["internal/rest/new.go", "operator"],
    ["deployments/k8s/new.yaml", "operator"],
    ["terraform/provider/go.sum", "provider"],
    ["examples/function/né w.tf", "examples"],
    ["slipway.staging.yaml", all],
    ["docs/a.png", ""],
    ["terraform/provider/README.md", ""],
  ];
  for (const [file, parts] of pushes) {
    const before = await git("rev-parse", "HEAD");
    await commit({ [file]: "" });
    expect(await changes(cwd, { before }), file).toMatchObject({
      parts,
      stderr: expect.stringContaining(parts ? file : "nothing to ship"),
    });
  }
});

test("a rename counts at both ends, and a deletion counts", async () => {
  const { cwd, git, commit, start } = await repository();
  await git("mv", "terraform/provider/client.go", "internal/client.go");
  await git("rm", "-r", "examples");
  await commit({});
  expect((await changes(cwd, { before: start })).parts).toBe("operator provider examples");
});

test("a pull request is compared with its merge base, and a force push with what it replaced", async () => {
  const { cwd, git, commit, start } = await repository();
  const base = await commit({ "api/v1alpha1/theirs.go": "" });
  await git("switch", "--create", "branch", start);
  const head = await commit({ "terraform/provider/ours.go": "" });
  expect(await changes(cwd, { pull_request: { base: { sha: base }, head: { sha: head } } })).toMatchObject({
    parts: "provider",
    base: start,
  });
  expect((await changes(cwd, { before: base, forced: true })).parts).toBe("crds operator provider");

  folderWith({ "examples/new/main.tf": "" }, cwd);
  expect((await changes(cwd, undefined, { base: "main" })).parts).toBe("provider examples");
  expect((await changes(cwd, undefined, { base: "main", head: "branch" })).parts).toBe("provider");
});

test("a provider that is compiled with the API types changes with them, also in a subfolder of the repository", async () => {
  const cwd = folderWith({ "op/api/a.go": "", "op/provider/go.mod": "module p\nreplace op => ../\n" });
  await must("git", ["init", "--quiet"], { cwd });
  await commitAll(cwd, "Start");
  const inputs = { base: "HEAD", "working-directory": "op" };
  expect((await changes(folderWith({ "elsewhere/a.go": "" }, cwd), undefined, inputs)).parts).toBe("");
  expect((await changes(folderWith({ "op/api/a.go": "package a" }, cwd), undefined, inputs)).parts).toBe(
    "crds operator provider",
  );
});

test("when it cannot know, everything counts as changed", async () => {
  const { cwd, commit, start } = await repository();
  await commit({ "README.md": "" });
  const shallow = folderWith();
  await must("git", ["clone", "--depth=1", `file://${cwd}`, shallow]);
  const cases = [
    [cwd, { before: "0".repeat(40) }, "first push"],
    [cwd, { before: "1".repeat(40), forced: true }, "force push"],
    [cwd, { inputs: {} }, "nothing to compare with"],
    [shallow, { pull_request: { base: { sha: start } } }, "fetch-depth: 0"],
    [folderWith(), undefined, "not a git checkout"],
  ];
  for (const [folder, event, why] of cases)
    expect(await changes(folder, event)).toEqual({ parts: all, base: "", stderr: expect.stringContaining(why) });
});

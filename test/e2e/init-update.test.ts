import { readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { copySample } from "../demo/team.ts";
import { manifest, things, workload } from "./support/cluster.ts";
import { cliEntry, edit, folderWith, ship, slipway, start } from "./support/programs.ts";
import { providerAlone } from "./support/provider-alone.ts";
import { releasedBundle } from "./support/released.ts";
import { repositoryWith } from "./support/repositories.ts";

const actions = "OWNER/slipway@v1";
const at = (cwd, name) => join(cwd, ".github/workflows", name);
const filesOf = (cwd) =>
  Object.fromEntries(
    [join(cwd, "slipway.yaml"), ...readdirSync(at(cwd, "")).map((name) => at(cwd, name))].map((path) => [
      path.split("/").at(-1),
      readFileSync(path, "utf8"),
    ]),
  );
const update = (cwd, inputs) => slipway("init", { update: true, ...inputs }, { cwd });
const doctorSays = async (cwd) => (await slipway("doctor", { parts: "crds" }, { cwd })).stderr;

async function initialised(inputs, entry) {
  const cwd = await copySample();
  await ship("init", { actions, ...inputs }, { cwd, entry });
  return cwd;
}

test("the first release's workflows become today's, with their choices, and slipway.yaml stays", async ({ skip }) => {
  const cwd = await initialised({ "runs-on": "private" }, (await releasedBundle(skip)).entry);
  edit(at(cwd, "release.yml"), "allow-local-state: false", "allow-local-state: true");
  const before = filesOf(cwd);
  expect(await doctorSays(cwd)).toMatch(/out of date: .*release\.yml.*slipway init --update/);

  const rehearsed = await update(cwd, { "dry-run": true });
  expect(rehearsed.stderr).toMatch(/^- {4}uses: \.\/\.github\/workflows\/pipeline\.yml$/m);
  expect(filesOf(cwd)).toEqual(before);

  const { status, outputs, stderr } = await update(cwd);
  expect([status, outputs.removed], stderr).toEqual([0, [".github/workflows/pipeline.yml"]]);
  const fresh = await initialised({ "runs-on": "private", "fork-runs-on": "ubuntu-latest" });
  edit(at(fresh, "release.yml"), /allow-local-state: false/g, "allow-local-state: true");
  expect(filesOf(cwd)).toEqual({ ...filesOf(fresh), "slipway.yaml": before["slipway.yaml"] });
  expect(await doctorSays(cwd)).not.toContain("out of date");
  expect((await update(cwd)).stderr).toContain("The workflows are up to date");
});

test("those of a provider alone, as an editor on Windows saves them, count as not edited", async ({ skip }) => {
  const cwd = await providerAlone();
  await ship("init", { actions, overwrite: true }, { cwd, entry: (await releasedBundle(skip)).entry });
  for (const [name, text] of Object.entries(filesOf(cwd)).filter(([name]) => name.endsWith(".yml")))
    folderWith({ [name]: `\uFEFF${text.replaceAll("\n", "\r\n")}` }, at(cwd, ""));
  const { status, stderr } = await update(cwd);
  expect(status, stderr).toBe(0);
});

test("a pipeline.yml that the user's own workflow calls is updated, and not removed", async ({ skip }) => {
  const cwd = await initialised({}, (await releasedBundle(skip)).entry);
  folderWith({ "nightly.yml": "jobs: { a: { uses: ./.github/workflows/pipeline.yml } }" }, at(cwd, ""));
  expect((await update(cwd)).outputs).toMatchObject({ removed: [], files: expect.objectContaining({ length: 5 }) });
  expect(filesOf(cwd)["pipeline.yml"]).toContain("OWNER/slipway/actions/pipeline-plan@v1");
});

test.each(["github", "gitea"])(
  "on %s, a cluster for each pull request is a choice that an update keeps",
  async (forge) => {
    const choices = {
      forge,
      "workflows-directory": ".github/workflows",
      "runs-on": "private",
      "fork-runs-on": "public",
    };
    const cwd = await initialised(choices);
    const before = filesOf(cwd);
    expect((await update(cwd, { "pull-request-cluster": "kind" })).outputs.files).toEqual([
      ".github/workflows/pr-deploy.yml",
    ]);
    const label = forge === "github" ? "ubuntu-latest" : "public";
    expect(filesOf(cwd)["pr-deploy.yml"]).toMatch(new RegExp(`^ {2}upgrade:\\n.*\\n.*\\n {4}runs-on: ${label}$`, "m"));
    expect((await update(cwd)).stderr).toContain("The workflows are up to date");
    expect((await update(cwd, { "pull-request-cluster": "staging" })).status).toBe(0);
    expect(filesOf(cwd)).toEqual(before);
  },
);

test("an edit is dropped only with consent, and does not make a workflow out of date", async () => {
  const cwd = await initialised();
  const original = filesOf(cwd);
  const addEdit = () => edit(at(cwd, "release.yml"), /^ {2}release:\n/m, "$&    timeout-minutes: 9\n");
  addEdit();
  const edited = filesOf(cwd);
  expect(await doctorSays(cwd)).not.toContain("out of date");

  const refused = await update(cwd, { actions: "OWNER/slipway@v2" });
  expect(refused.status).toBe(1);
  expect(refused.stderr).toMatch(/^- +timeout-minutes: 9$[^]*You have edited \.github\/workflows\/release\.yml,/m);
  expect(filesOf(cwd)).toEqual(edited);

  const answer = (text) =>
    start("script", ["--quiet", "--return", `--command=${process.execPath} ${cliEntry} init --update`, "/dev/null"], {
      cwd,
      input: text,
    });
  expect(await answer("n\n")).toMatchObject({ status: 1, stdout: expect.stringContaining("Drop them? [y/N]") });
  expect(filesOf(cwd)).toEqual(edited);
  expect((await answer("y\n")).status).toBe(0);
  expect(filesOf(cwd)).toEqual(original);

  addEdit();
  expect((await update(cwd, { overwrite: true })).status).toBe(0);
  expect(filesOf(cwd)).toEqual(original);
});

test("a new choice replaces the old one, and the others stay", async () => {
  const choices = {
    "runs-on": "releases",
    "pull-request-runs-on": "pulls",
    oidc: "bucket",
    "terraform-version": "1.9.8",
  };
  const cwd = await initialised(choices);
  expect((await update(cwd, { actions: "OWNER/slipway@v2" })).status).toBe(0);
  expect(filesOf(cwd)).toEqual(filesOf(await initialised({ ...choices, actions: "OWNER/slipway@v2" })));
});

test("without workflows of `init`, there is nothing to update", async () => {
  expect(await update(await copySample())).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("has no workflow that `slipway init` wrote"),
  });
});

test("a renamed workflow keeps its name, a deleted one comes back, and a branch that is gone is replaced", async () => {
  const cwd = await initialised({ "runs-on": "self-hosted, big", "default-branch": "gone" });
  renameSync(at(cwd, "pr-deploy.yml"), at(cwd, "checks.yml"));
  rmSync(at(cwd, "release.yml"));
  expect(await doctorSays(cwd)).toContain("out of date: .github/workflows/release.yml.");
  expect((await update(cwd)).outputs.files).toEqual(
    ["checks", "staging", "release"].map((name) => `.github/workflows/${name}.yml`),
  );
  expect(filesOf(cwd)["release.yml"]).toMatch(/runs-on: \[self-hosted, big\][^]*release-branch: main/);
});

test("the workflows of a project in a subfolder are not replaced from another folder", async () => {
  const cwd = await repositoryWith({
    "svc/crds/a.yaml": manifest(things().crd({})),
    "svc/deployments/k8s/a.yaml": manifest(workload({})),
    "deployments/k8s/a.yaml": manifest(workload({})),
  });
  await ship("init", { actions }, { cwd: join(cwd, "svc") });
  expect(readFileSync(join(cwd, "svc/slipway.yaml"), "utf8")).toContain("crds: crds");
  const release = readFileSync(at(cwd, "release.yml"), "utf8");
  expect(release).toContain("crd-apply");
  expect(release).not.toMatch(/crd-generate|setup-go/);
  expect(await update(cwd, { overwrite: true })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("are for the project in"),
  });
  expect(readFileSync(at(cwd, "release.yml"), "utf8")).toBe(release);
});

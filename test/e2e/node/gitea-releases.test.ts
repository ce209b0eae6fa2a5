// Gitea's own runner runs the workflow that `slipway init` writes, with the job's own token.
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { commitAll } from "../../demo/team.ts";
import { until } from "../../sandbox/processes.ts";
import { kubectl } from "../support/cluster.ts";
import { startGiteaWithRunner } from "../support/gitea-runner.ts";
import { teamOnGitea } from "../support/gitea-team.ts";
import { edit, ship } from "../support/programs.ts";
import { nothingShipped } from "../support/team.ts";

let gitea, unchanged;
beforeAll(async () => {
  gitea = await startGiteaWithRunner();
  unchanged = await teamOnGitea("untouched", gitea, "PRODUCTION");
});
afterAll(() => gitea?.stop());

const first = { version: "minor", tag: "1.0.0" };
const passed = { release: "success", bump: "success" };
const offersOf = async ({ forge }) => (await forge.pulls()).filter(({ head }) => head.ref === "slipway/version-bump");

const firstReleaseOf = (name) => ({
  crds: ["functions", "jobs"],
  image: expect.stringMatching(`/${name}/operator:1\\.0\\.0@sha256:`),
  functions: "extract hello",
  tags: expect.arrayContaining(["1.0.0"]),
  pullRequestTags: [],
  versions: ["0.1.0"],
});

test("a dry run ships nothing, and offers nothing", async () => {
  const { jobs, used, log } = await unchanged.release({ ...first, "dry-run": "true" });
  expect(jobs, log).toEqual(passed);
  expect(used).toEqual(expect.arrayContaining(["image-publish", "operator-deploy", "provider-publish"]));
  expect(await unchanged.shipped()).toEqual(nothingShipped);
  expect(await unchanged.forge.pulls()).toEqual([]);
});

test("a release from another branch is refused", async () => {
  await unchanged.forge.api("POST", `/repos/${unchanged.forge.name}/branches`, { new_branch_name: "other" });
  const { jobs, log } = await unchanged.release(first, "other");
  expect(jobs, log).toEqual({ release: "failure", bump: "skipped" });
  expect(log).toContain("A release is made from main");
  expect(await unchanged.shipped()).toEqual(nothingShipped);
});

test("a release ships everything, and names the token that its pull request needs; the same release again only opens that", async () => {
  const team = await teamOnGitea("flows", gitea, "PRODUCTION");
  const released = await team.release(first);
  expect(released.jobs, released.log).toEqual({ release: "success", bump: "failure" });
  expect(released.labels).toEqual({ release: "releases", bump: "releases" });
  expect(released.log).toMatch(/may not open a pull request \(403\)[^]*PULL_REQUEST_TOKEN/);
  const shipped = await team.shipped();
  expect(shipped).toEqual(firstReleaseOf("flows"));
  for (const secret of Object.values(team.secretsFor("PRODUCTION"))) expect(released.log).not.toContain(secret);

  await team.runs.configure({ secrets: { PULL_REQUEST_TOKEN: await team.forge.token(["write:repository"]) } });
  await team.ignorePullRequests();
  const again = await team.release(first);
  expect(again.jobs, again.log).toEqual(passed);
  expect(again.log).toMatch(/This commit has version 0\.1\.0 already[^]*Reused [^]*0\.1\.0 is published already/);
  expect(await team.shipped()).toEqual(shipped);
  const offers = await offersOf(team);
  expect(offers).toMatchObject([{ title: "Use release 0.1.0" }]);
  expect(await (await fetch(offers[0].diff_url)).text()).toContain(`+          image: ${shipped.image}`);
});

test("a second dispatch cancels a release and finishes it; after that, a part that is unticked stays as it is", async () => {
  const team = await teamOnGitea("parts", gitea, "PRODUCTION");
  const { cwd, forge, runs } = team;
  await runs.configure({ secrets: { PULL_REQUEST_TOKEN: gitea.token } });
  await team.ignorePullRequests();

  const interrupted = await runs.start(() => runs.dispatch("release.yml", first));
  await until("the release's first write", async () => (await team.shipped()).crds.length > 0, 300_000);
  const second = await team.release(first);
  expect((await runs.finish(interrupted)).jobs).toEqual({ release: "cancelled", bump: "cancelled" });
  expect(second.jobs, second.log).toEqual(passed);
  expect(await team.shipped()).toEqual(firstReleaseOf("parts"));

  const crd = "crd/jobs.parts.slipway.test";
  const get = (object, path) => kubectl(["get", object, "--namespace=parts", `--output=jsonpath={${path}}`]);
  const readParts = async () => {
    const { image, versions } = await team.shipped();
    return {
      crds: await get(crd, ".spec.names.shortNames"),
      operator: image,
      provider: versions.join(),
      examples: await get("jobs.parts.slipway.test/greet", ".spec.timeoutSec"),
    };
  };
  edit(join(cwd, "api/v1alpha1/job_types.go"), /^type Job struct/m, "// +kubebuilder:resource:shortName=new\n$&");
  await ship("crd-generate", {}, { cwd });

  for (const [index, unticked] of ["crds", "operator", "provider", "examples"].entries()) {
    // Every part now differs from what is shipped.
    await kubectl(["patch", crd, "--type=merge", '--patch={"spec":{"names":{"shortNames":["old"]}}}']);
    edit(join(cwd, "examples/function/main.tf"), /timeout_sec = \d+/, `timeout_sec = ${100 + index}`);
    await commitAll(cwd, "Change");
    await forge.push("main");

    const before = await readParts();
    const { jobs, log } = await team.release({ version: "patch", tag: `2.0.${index}`, [unticked]: "false" });
    expect(jobs, log).toEqual(passed);
    const after = await readParts();
    expect(Object.keys(after).filter((part) => after[part] === before[part])).toEqual([unticked]);
  }
});

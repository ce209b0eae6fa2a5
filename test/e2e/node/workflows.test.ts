// These run the workflows that `slipway init` writes. A test that changes the cluster has a team of its own.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { startGitea } from "../support/gitea.ts";
import { edit, folderWith, must, ship, start } from "../support/programs.ts";
import { teamWithWorkflows } from "../support/team-workflows.ts";

let gitea, unchanged;
beforeAll(async () => {
  gitea = await startGitea();
  unchanged = await teamWithWorkflows("unchanged", gitea);
});
afterAll(() => gitea?.stop());

test("a pull request that changes only docs is skipped", async () => {
  const pull = await unchanged.pullRequest(() => folderWith({ "README.md": "Words" }, unchanged.cwd));
  const { status, used, log } = await pull.run();
  expect({ status, used }, log).toEqual({ status: 0, used: ["changes"] });
});

test("a pull request from a fork gets the checks that need no secrets, and a note", async () => {
  const pull = await unchanged.pullRequest(() => edit(join(unchanged.cwd, "examples/function/main.tf"), "30", "40"));
  const { status, used, log } = await pull.runFromFork();
  const checks = ["crd-generate", "crd-check", "provider-version", "provider-build", "provider-check"];
  expect({ status, used }, log).toEqual({ status: 0, used: ["changes", "pipeline-plan", ...checks, "report"] });
  expect(await pull.comments()).toEqual([expect.stringContaining("is from a fork")]);
});

test("a breaking CRD change stops a pull request; with the label it is deployed to staging and its examples are tested", async () => {
  const team = await teamWithWorkflows("pulls", gitea);
  const pull = await team.pullRequest(async () => {
    edit(join(team.cwd, "api/v1alpha1/job_types.go"), "Minimum=1", "Minimum=5");
    await ship("crd-generate", {}, { cwd: team.cwd });
  });
  const stopped = await pull.run();
  expect({ status: stopped.status, used: stopped.used }, stopped.log).toEqual({
    status: 1,
    used: ["changes", "pipeline-plan", "target-check", "crd-generate", "crd-check", "report"],
  });
  expect(await pull.comments()).toEqual([
    expect.stringMatching(/operator-deploy \| ⏭️ skipped[^]*allow-crd.* to .*minimum-tightened:\.spec\.timeoutSec/),
  ]);

  const accepted = await pull.run({ labels: [{ name: "breaking-change" }] });
  expect(accepted.status, accepted.log).toBe(0);
  const image = await team.runningImage();
  expect(image).toMatch(/\/pulls\/operator-pr:[\da-f]{12}@sha256:/);
  expect(await pull.comments()).toEqual([
    expect.stringMatching(new RegExp(`✅ Slipway[^]*${image.slice(-64)}[^]*examples/function \\| done .* 2 to add`)),
  ]);
  expect(await team.functions()).toBe("");
  expect(accepted.used).toContain("terraform-apply");
  expect(accepted.used).not.toContain("provider-publish");
  expect(accepted.cache.key).toContain("-release-false-provider-true-");
});

test("a release from another branch is refused", async () => {
  const { status, used, log } = await unchanged.release("refs/heads/other");
  expect({ status, used }).toEqual({ status: 1, used: [] });
  expect(log).toContain("Failure - Main Refuse any branch but the default one");

  // Under act, the log sometimes misses what this step prints just before it fails. So the script also runs in bash.
  const { env, jobs } = parse(readFileSync(join(unchanged.cwd, ".github/workflows/release.yml"), "utf8"));
  const { stdout } = await start("bash", ["-c", jobs.branch.steps[0].run], {
    env: { ...env, GITHUB_REF: "refs/heads/other" },
  });
  expect(stdout).toContain("A release is made from main");
});

test("a release ships everything and offers the new versions; the same release again publishes nothing", async () => {
  const team = await teamWithWorkflows("flows", gitea);
  const first = await team.release();
  expect(first.status, first.log).toBe(0);
  expect(first.log).toContain("Published localhost:8443/flows/sample 0.1.0");
  expect(await team.runningImage()).toMatch(/\/flows\/operator:1\.0\.0@sha256:/);
  expect(await team.functions()).toBe("extract hello");

  const again = await team.release();
  expect(again.status, again.log).toBe(0);
  expect(again.log).toMatch(/This commit has version 0\.1\.0 already[^]*Reused [^]*0\.1\.0 is published already/);
  const offers = (await team.forge.pulls()).filter(({ head }) => head.ref === "slipway/version-bump");
  expect(offers).toMatchObject([{ title: "Use release 0.1.0" }]);
  expect(await (await fetch(offers[0].diff_url)).text()).toContain(`+          image: ${await team.runningImage()}`);

  // Only a release compiles every platform, so it prefers the Go cache of a release to that of a pull request.
  const { key, paths, others } = first.cache;
  expect(again.cache).toEqual(first.cache);
  expect(paths).toEqual((await must("go", ["env", "GOCACHE", "GOMODCACHE"])).split("\n"));
  expect(others).toEqual([`${others[1]}release-true-provider-true-`, expect.stringMatching(/^go-/)]);
  expect(key.slice(0, others[0].length)).toBe(others[0]);
});

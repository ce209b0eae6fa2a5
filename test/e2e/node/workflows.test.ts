import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { commitAll, setUpTeam } from "../../demo/team.ts";
import { kubectl } from "../support/cluster.ts";
import { hostOn } from "../support/forge.ts";
import { startGitea } from "../support/gitea.ts";
import { bundle, edit, folderWith, must, ship, start } from "../support/programs.ts";
import { runStarter } from "../support/starter-workflows.ts";

// These run what `slipway init` writes, against one cluster, so each builds on the one before.
let team, gitea, forge, cwd;
const caches = [];
const git = (...args) => must("git", args, { cwd });

beforeAll(async () => {
  [team, gitea] = await Promise.all([setUpTeam(bundle, "flows"), startGitea()]);
  cwd = team.repository;
  await ship("init", { actions: "OWNER/slipway@main" }, { cwd });
  edit(join(cwd, ".github/workflows/release.yml"), "allow-local-state: false", "allow-local-state: true");
  edit(join(cwd, "slipway.yaml"), /$/, "platforms: linux/amd64\n");
  await commitAll(cwd, "Set up Slipway");
  forge = await hostOn(gitea, cwd);
});
afterAll(() => gitea?.stop());

async function run(eventName, file, event, secrets) {
  const ran = await runStarter({
    cwd,
    forge,
    eventName,
    file,
    event,
    secrets: { GITHUB_TOKEN: gitea.token, ...secrets },
    vars: { ...team.vars, PULL_USERNAME: team.vars.REGISTRY_USERNAME },
  });
  caches.push(...[...ran.log.matchAll(/^cache (\{.*)/gm)].map(([, json]) => ({ file, ...JSON.parse(json) })));
  return ran;
}

const secretsFor = (environment) => ({
  ...team.secrets,
  KUBECONFIG: undefined,
  [`${environment}_KUBECONFIG`]: team.secrets.KUBECONFIG,
  [`${environment}_TERRAFORM_ENV`]: `SAMPLE_ENDPOINT=${team.vars.SAMPLE_ENDPOINT}\nSAMPLE_TOKEN=${team.secrets.SAMPLE_TOKEN}`,
  PULL_PASSWORD: team.secrets.REGISTRY_PASSWORD,
});

async function pullRequest(change) {
  await git("switch", "--detach", "main");
  await change();
  await commitAll(cwd, "Change");
  const pull = await forge.propose();
  return {
    comments: async () => (await forge.comments(pull.number)).map(({ body }) => body),
    run: (more = {}, secrets = secretsFor("STAGING")) =>
      run(
        "pull_request",
        "pr-deploy.yml",
        { action: "synchronize", number: pull.number, pull_request: { ...pull, ...more } },
        secrets,
      ),
    fromFork: { head: { ...pull.head, repo: { full_name: "stranger/operator" } } },
  };
}

const runningImage = () =>
  kubectl([
    "get",
    "deployment/operator",
    "--namespace=flows",
    "--output=jsonpath={.spec.template.spec.containers[0].image}",
  ]);
const functions = () =>
  kubectl(["get", "functions.flows.slipway.test", "--namespace=flows", "--output=jsonpath={.items[*].metadata.name}"]);

test("a pull request that changes only docs is skipped", async () => {
  const pull = await pullRequest(() => folderWith({ "README.md": "Words" }, cwd));
  const { status, used, log } = await pull.run();
  expect({ status, used }, log).toEqual({ status: 0, used: ["changes"] });
});

test("a fork's gets the checks that need no secrets, and a note", async () => {
  const pull = await pullRequest(() => edit(join(cwd, "examples/function/main.tf"), "30", "40"));
  const { status, used, log } = await pull.run(pull.fromFork, {});
  expect({ status, used }, log).toEqual({
    status: 0,
    used: ["changes", "crd-generate", "crd-check", "provider-version", "provider-build", "provider-check", "report"],
  });
  expect(await pull.comments()).toEqual([expect.stringContaining("is from a fork")]);
});

test("a breaking CRD change stops a pull request; with the label it is deployed to staging and its examples are tested", async () => {
  const pull = await pullRequest(async () => {
    edit(join(cwd, "api/v1alpha1/job_types.go"), "Minimum=1", "Minimum=5");
    await ship("crd-generate", {}, { cwd });
  });
  const stopped = await pull.run();
  expect({ status: stopped.status, used: stopped.used }, stopped.log).toEqual({
    status: 1,
    used: ["changes", "crd-generate", "crd-check", "report"],
  });
  expect(await pull.comments()).toEqual([
    expect.stringMatching(/operator-deploy \| ⏭️ skipped[^]*set allow-crd to minimum-tightened:\.spec\.timeoutSec/),
  ]);

  const accepted = await pull.run({ labels: [{ name: "breaking-change" }] });
  expect(accepted.status, accepted.log).toBe(0);
  const image = await runningImage();
  expect(image).toMatch(/\/flows\/operator-pr:[\da-f]{12}@sha256:/);
  expect(await pull.comments()).toEqual([
    expect.stringMatching(new RegExp(`✅ Slipway[^]*${image.slice(-64)}[^]*examples/function \\| done .* 2 to add`)),
  ]);
  expect(await functions()).toBe("");
  expect(accepted.log).not.toContain("provider-publish done");
});

const release = (ref) =>
  run(
    "workflow_dispatch",
    "release.yml",
    { ref, inputs: { version: "minor", tag: "1.0.0", environment: "production", "allow-crd": "" } },
    secretsFor("PRODUCTION"),
  );

test("a release from another branch is refused", async () => {
  const { status, used, log } = await release("refs/heads/other");
  expect({ status, used }).toEqual({ status: 1, used: [] });
  expect(log).toContain("Failure - Main Refuse any branch but the default one");

  // Under act, the log has at times lacked what this step prints just before it fails. So bash is asked too.
  const { env, jobs } = parse(readFileSync(join(cwd, ".github/workflows/release.yml"), "utf8"));
  const { stdout } = await start("bash", ["-c", jobs.branch.steps[0].run], {
    env: { ...env, GITHUB_REF: "refs/heads/other" },
  });
  expect(stdout).toContain("A release is made from main");
});

test("a release ships everything and offers the new versions; the same release again publishes nothing", async () => {
  await git("switch", "main");
  const first = await release("refs/heads/main");
  expect(first.status, first.log).toBe(0);
  expect(first.log).toContain("Published localhost:8443/flows/sample 0.1.0");
  expect(await runningImage()).toMatch(/\/flows\/operator:1\.0\.0@sha256:/);
  expect(await functions()).toBe("extract hello");

  const again = await release("refs/heads/main");
  expect(again.status, again.log).toBe(0);
  expect(again.log).toMatch(/This commit has version 0\.1\.0 already[^]*Reused [^]*0\.1\.0 is published already/);
  const offers = (await forge.pulls()).filter(({ head }) => head.ref === "slipway/version-bump");
  expect(offers).toMatchObject([{ title: "Use release 0.1.0" }]);
  expect(await (await fetch(offers[0].diff_url)).text()).toContain(`+          image: ${await runningImage()}`);
});

test("releases keep Go's caches apart from pull requests, which build one platform, and prefer their own", async () => {
  const [[first, again], pulls] = ["release.yml", "pr-deploy.yml"].map((name) =>
    caches.filter(({ file }) => file === name),
  );
  expect(first.paths).toEqual((await must("go", ["env", "GOCACHE", "GOMODCACHE"])).split("\n"));
  expect(again).toEqual(first);
  const restoredBy = ({ key }) => first.others.findIndex((start) => key.startsWith(start));
  expect([first, ...pulls].map(restoredBy)).toEqual([0, 1, 1, 1]);
});

// Gitea's own runner runs the Staging, Release and Rollback workflows that `slipway init` writes.
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { commitAll } from "../../demo/team.ts";
import { kubectl } from "../support/cluster.ts";
import { startGiteaWithRunner } from "../support/gitea-runner.ts";
import { teamOnGitea } from "../support/gitea-team.ts";
import { edit, must } from "../support/programs.ts";

let gitea;
beforeAll(async () => (gitea = await startGiteaWithRunner()) && undefined);
afterAll(() => gitea?.stop());

// Both environments are one namespace here. promotion.test.ts keeps them apart.
test("a merge is tested in staging, released without a build, and rolled back", { tags: "long" }, async () => {
  const team = await teamOnGitea("promoted", gitea, "PRODUCTION", {});
  const { cwd, forge, runs } = team;
  await team.ignorePullRequests();
  const token = await forge.token(["write:repository"]);
  await runs.configure({ secrets: { ...team.secretsFor("STAGING"), PULL_REQUEST_TOKEN: token } });
  const merge = async (change) => {
    change();
    await commitAll(cwd, "Change");
    const commit = await must("git", ["rev-parse", "HEAD"], { cwd });
    return { commit, ...(await runs.run(() => forge.push("main"))) };
  };
  const [manifests, deployment] = [
    join(cwd, "deployments/k8s/operator.yaml"),
    ["deployment/operator", "--namespace=promoted"],
  ];
  const word = () => kubectl(["get", ...deployment, "--output=jsonpath={.metadata.annotations.word}"]);

  const good = await merge(() =>
    edit(manifests, /^kind: Deployment\nmetadata:\n/m, "$&  annotations: { word: tested }\n"),
  );
  expect(good.jobs, good.log).toEqual({ staging: "success" });
  expect([good.used.slice(-4), good.labels]).toEqual([
    ["terraform-apply", "record", "terraform-wait", "report"],
    { staging: "releases" },
  ]);
  const { image, tags } = await team.shipped();
  expect(tags).toContain(`passed-staging-${good.commit}`);

  const bad = await merge(() => {
    edit(manifests, "word: tested", "word: untested");
    edit(join(cwd, "examples/function/main.tf"), /timeout_sec = \d+/, "timeout_sec = 0");
  });
  expect(bad.jobs, bad.log).toEqual({ staging: "failure" });
  expect(bad.log).toContain("slipway rollback --environment staging --app operator --namespace promoted --revision 1");
  const refused = await team.release({ version: "minor", commit: bad.commit });
  expect([refused.jobs.release, refused.log]).toEqual(["failure", expect.stringContaining("has not passed staging")]);
  expect(await word()).toBe("untested");

  const rolledBack = await runs.run(() => runs.dispatch("rollback.yml", { environment: "staging" }));
  expect(rolledBack.jobs, rolledBack.log).toEqual({ rollback: "success" });
  expect([rolledBack.used, await word()]).toEqual([["rollback", "status", "report"], "tested"]);

  await kubectl(["annotate", ...deployment, "--overwrite", "word=edited"]);
  const released = await team.release({ version: "minor", tag: "1.0.0" });
  expect(released.jobs, released.log).toEqual({ release: "success", bump: "success" });
  expect(released.used).not.toContain("image-publish");
  expect(await word()).toBe("tested");
  expect(await team.shipped()).toMatchObject({
    image: image.replace(good.commit.slice(0, 12), "1.0.0"),
    functions: "extract hello",
    versions: ["0.1.0"],
  });
  expect(await forge.pulls()).toMatchObject([
    {
      title: "Use release 0.1.0",
      body: expect.stringMatching(/What changed for users[^]*first release[^]*CRDs have not changed/),
    },
  ]);
});

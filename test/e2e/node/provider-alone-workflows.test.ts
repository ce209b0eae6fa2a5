import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { commitAll } from "../../demo/team.ts";
import { hostOn } from "../support/forge.ts";
import { startGitea } from "../support/gitea.ts";
import { edit, must, ship } from "../support/programs.ts";
import { providerAlone } from "../support/provider-alone.ts";
import { key, newRegistry } from "../support/registry.ts";
import { runStarter } from "../support/starter-workflows.ts";

test("the workflows release a provider alone, and stop a pull request whose fragment has an unknown argument", async () => {
  const [cwd, registry, gitea] = await Promise.all([providerAlone(), newRegistry({ type: "garden" }), startGitea()]);
  onTestFinished(() => gitea.stop());
  const { provider, bucket, "s3-endpoint": endpoint } = registry.inputs;
  await ship("init", { actions: "OWNER/slipway@main", provider, bucket, "s3-endpoint": endpoint }, { cwd });
  edit(join(cwd, "slipway.yaml"), /$/, "platforms: linux/amd64\n");
  await commitAll(cwd, "Set up Slipway");
  const forge = await hostOn(gitea, cwd);
  const { AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: secret } = process.env;
  const secrets = {
    GITHUB_TOKEN: gitea.token,
    GPG_PRIVATE_KEY: key.privateKey,
    S3CFG: `[default]\naccess_key = ${id}\nsecret_key = ${secret}\n`,
  };
  const run = (eventName, file, event) => runStarter({ cwd, forge, secrets, eventName, file, event });

  const inputs = { version: "1.0.0", environment: "production" };
  const release = await run("workflow_dispatch", "slipway-release.yml", { ref: "refs/heads/main", inputs });
  expect(release.status, release.log).toBe(0);
  expect(release.log).toContain("6 folders not run (validation: 6 passed)");
  expect(await registry.listed()).toEqual(["1.0.0"]);
  expect(await forge.pulls()).toEqual([]);

  await must("git", ["switch", "--detach"], { cwd });
  edit(join(cwd, "examples/resources/garden_bed/resource.tf"), "rows ", "rose ");
  await commitAll(cwd, "Change");
  const pull = await forge.propose();
  const stopped = await run("pull_request", "pr-deploy.yml", {
    action: "opened",
    number: pull.number,
    pull_request: pull,
  });
  expect(stopped.status, stopped.log).toBe(1);
  expect(await forge.comments(pull.number)).toMatchObject([
    { body: expect.stringMatching(/garden.+bed\/resource\.tf[^]*rose.* is not expected/) },
  ]);
});

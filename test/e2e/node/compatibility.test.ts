import { expect, onTestFinished, test } from "vitest";
import { join } from "node:path";
import { teamUnderAct } from "../support/act-team.ts";
import { startGitea } from "../support/gitea.ts";
import { edit } from "../support/programs.ts";
import { releasedBundle } from "../support/released.ts";

test(
  "the workflows and the slipway.yaml that the first release's `init` wrote run with today's actions",
  { tags: "long" },
  async ({ skip }) => {
    const { entry } = await releasedBundle(skip);
    const gitea = await startGitea();
    onTestFinished(() => gitea.stop());
    const team = await teamUnderAct("earlier", gitea, { entry });

    const pull = await team.pullRequest(() => edit(join(team.cwd, "examples/function/main.tf"), "30", "40"));
    const deployed = await pull.run();
    expect(deployed.status, deployed.log).toBe(0);
    expect(deployed.used, "these workflows are older than pipeline-plan").not.toContain("pipeline-plan");
    expect((await team.shipped()).image).toMatch(/\/earlier\/operator-pr:[\da-f]{12}@sha256:/);
    expect(await pull.comments()).toEqual([expect.stringMatching(/✅ Slipway[^]*examples\/function \| done/)]);

    const released = await team.release();
    expect(released.status, released.log).toBe(0);
    expect(released.log).toContain("Published localhost:8443/earlier/sample 0.1.0");
    expect(await team.shipped()).toMatchObject({
      image: expect.stringMatching(/\/earlier\/operator:1\.0\.0@sha256:/),
      functions: "extract hello",
      versions: ["0.1.0"],
    });
    expect((await team.forge.pulls()).map(({ title }) => title)).toContain("Use release 0.1.0");
  },
);

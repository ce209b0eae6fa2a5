// scripts/release, which Slipway's own release workflow runs, against a local repository as origin.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commitAll } from "../demo/team.ts";
import { folderWith, must, root, start } from "./support/programs.ts";

async function newClone() {
  const [origin, cwd] = [folderWith(), folderWith({ "scripts/release": readFileSync(join(root, "scripts/release")) })];
  const git = (...args) => must("git", args, { cwd });
  await must("git", ["init", "--quiet", "--bare", origin]);
  await git("init", "--quiet", "--initial-branch=main");
  await git("remote", "add", "origin", origin);
  return {
    git,
    async commit(version, branch = "main") {
      await commitAll(folderWith({ "package.json": JSON.stringify({ version }) }, cwd), `Version ${version}`);
      await git("push", "--quiet", "origin", `HEAD:refs/heads/${branch}`);
      return git("rev-parse", "HEAD");
    },
    release: (...args) => start(join(cwd, "scripts/release"), args),
    tags: async () =>
      Object.fromEntries(
        [...(await git("ls-remote", "--tags", "origin")).matchAll(/(\w+)\trefs\/tags\/(.+)/g)].map(([, id, tag]) => [
          tag,
          id,
        ]),
      ),
  };
}

test("a release tags vX.Y.Z and moves only its own vX, and can be run again", async () => {
  const { commit, release, tags } = await newClone();
  const commits = [];
  for (const version of ["1.9.0", "1.10.0", "2.0.0"]) {
    commits.push(await commit(version));
    const before = await tags();
    expect([(await release("--check")).status, await tags()]).toEqual([0, before]);
    for (const ran of [await release(), await release()]) expect(ran.status, ran.stderr).toBe(0);
  }
  const [first, second, third] = commits;
  expect(await tags()).toEqual({ "v1.9.0": first, "v1.10.0": second, v1: second, "v2.0.0": third, v2: third });
});

test.each([
  ["a version that another commit has", "1.2.0", "main", "a released tag never moves"],
  ["an older version", "1.1.9", "main", "v1 would move back"],
  ["a commit that is not on main", "1.3.0", "other", "not on origin's main"],
  ["a prerelease", "1.3.0-rc.1", "main", "not X.Y.Z"],
])("%s is refused, and no tag changes", async (_, version, branch, cause) => {
  const { commit, release, tags } = await newClone();
  const released = await commit("1.2.0");
  await release();
  await commit(version, branch);
  for (const ran of [await release("--check"), await release()])
    expect(ran).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  expect(await tags()).toEqual({ "v1.2.0": released, v1: released });
});

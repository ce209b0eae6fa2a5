import { join } from "node:path";
import { expect, test } from "vitest";
import { commitAll } from "../demo/team.ts";
import { edit, folderWith, must, ship, slipway } from "./support/programs.ts";
import { providerAlone } from "./support/provider-alone.ts";
import { newRegistry } from "./support/registry.ts";

test("a breaking change that was merged blocks no later pull request, but still blocks a patch release", async () => {
  const [cwd, registry] = await Promise.all([providerAlone(), newRegistry({ type: "garden" })]);
  const common = { provider: registry.provider, "provider-directory": "." };
  const build = async (version) => {
    const artifacts = folderWith();
    await ship("provider-build", { ...common, version, artifacts, platforms: "linux/amd64" }, { cwd });
    return artifacts;
  };
  const rename = async (attribute) => {
    edit(join(cwd, "main.go"), `"${attribute}":`, `"new_${attribute}":`);
    await commitAll(cwd, "Rename");
    return must("git", ["rev-parse", "HEAD"], { cwd });
  };
  const check = (artifacts, base) => slipway("provider-check", { ...common, artifacts, "merge-base": base }, { cwd });
  expect((await registry.publish(await build("1.0.0"))).status).toBe(0);

  const merged = await rename("rows");
  const same = await build("1.0.1");
  const later = await check(same, merged);
  expect([later.status, later.stderr]).toEqual([0, expect.stringContaining("The merge base has this change too")]);
  expect((await check(same)).status).toBe(1);

  await rename("kind");
  const own = await check(await build("1.0.1"), merged);
  const errors = own.stderr.slice(own.stderr.indexOf("error: "), own.stderr.indexOf("Severity"));
  expect([own.status, /kind/.test(errors), /rows/.test(errors)], own.stderr).toEqual([1, true, false]);
});

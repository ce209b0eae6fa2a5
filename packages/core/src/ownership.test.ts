import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { silence } from "./log.ts";
import { checkOwner, takeOwnership } from "./ownership.ts";
import { makeTemporaryFolder } from "./temporary-folder.ts";

const newFolder = () => mkdtempSync(join(tmpdir(), "owned-"));
const kill = (child) => (child.kill("SIGKILL"), once(child, "close"));

/** Another process, which owns the folder and shares it with `pid`. */
async function owning(folder, pid) {
  const code = `const own = await import(${JSON.stringify(import.meta.resolve("./ownership.ts"))});
    await own.takeOwnership(${JSON.stringify(folder)});
    ${pid ? `own.shareOwnership(${pid});` : ""}
    console.log("ready");
    process.stdin.resume();`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", code]);
  await once(child.stdout, "data");
  return child;
}

test("a folder is free when its owner and the child that it shared it with have ended, and for one taker only", async () => {
  const folder = newFolder();
  const helper = spawn("cat");
  const owner = await owning(folder, helper.pid);
  expect(await takeOwnership(folder)).toBeUndefined();
  await kill(owner);
  expect(await takeOwnership(folder)).toBeUndefined();
  await kill(helper);
  const taken = await Promise.all(Array.from({ length: 8 }, () => takeOwnership(folder)));
  expect(taken.filter(Boolean)).toMatchObject([{ abandonedAt: expect.any(Number) }]);
});

test("an owner in another container counts as alive until it has been silent for a minute", async () => {
  const file = join(newFolder(), "slipway-owner-1");
  writeFileSync(file, "elsewhere\n1 1\n");
  expect(await checkOwner(join(file, ".."))).toBe("alive");
  utimesSync(file, Date.now() / 1000 - 61, Date.now() / 1000 - 61);
  expect(await checkOwner(join(file, ".."))).toBe("gone");
});

test("a new temporary folder removes those of killed runs, and no other", async () => {
  const parent = newFolder();
  const folders = ["slipway-killed", "slipway-living", "slipway-backup"].map((name) => join(parent, name));
  const [killed, living] = await Promise.all(folders.slice(0, 2).map((folder) => owning(folder)));
  mkdirSync(folders[2]);
  await kill(killed);
  await makeTemporaryFolder(parent, silence);
  await kill(living);
  expect(folders.map((folder) => existsSync(folder))).toEqual([false, true, true]);
});

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

test("a child that still runs when Slipway exits is killed", async () => {
  const script = `
    import { run } from ${JSON.stringify(import.meta.resolve("./process.ts"))};
    const context = { env: process.env, directory: ".", signal: new AbortController().signal };
    const onLine = (pid) => process.stdout.write(pid, () => process.exit());
    await run(context, { program: "sh", args: ["-c", "echo $$; exec sleep 20"], onLine });`;
  const { stdout: pid, stderr } = spawnSync(process.execPath, ["--input-type=module", "--eval", script], {
    encoding: "utf8",
  });
  expect(pid, stderr).toMatch(/^\d+$/);
  const readState = async () => /\) (\w)/.exec(readFileSync(`/proc/${pid}/stat`, "utf8"))[1];
  await expect.poll(() => readState().catch(() => "gone")).toMatch(/^(gone|Z)$/);
});

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { silence } from "./log.ts";
import { ask, run } from "./process.ts";
import { query } from "./query.ts";

const directory = mkdtempSync(join(tmpdir(), "process with spaces-"));
afterAll(() => rmSync(directory, { recursive: true }));

const contextWith = (signal = new AbortController().signal) => ({ directory, env: process.env, log: silence, signal });
const shell = (script, more) => ({ program: "bash", args: ["-c", script], ...more });

/** A killed process whose parent is gone can stay as a zombie in a container. */
function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** Cancels when the script prints its first line. */
async function cancel(script, more) {
  const controller = new AbortController();
  const lines = [];
  const onLine = (line) => (lines.push(line), controller.abort());
  const result = await run(contextWith(controller.signal), shell(script, { ...more, onLine })).catch((error) => error);
  return { result, lines };
}

test.concurrent.each([
  ["ignores the signal", "trap '' INT TERM; sleep 100 & echo $!; wait"],
  ["exits, and its own child keeps the output open", "trap 'exit 1' INT; sleep 100 & echo $!; wait"],
  ["exits, and leaves its own child behind", "trap 'exit 1' INT; sleep 100 &>/dev/null & echo $!; wait"],
])("after a cancel, nothing is left of a child that %s", async (_, script) => {
  const { result, lines } = await cancel(script);
  expect(result).toBeInstanceOf(Error);
  expect(lines).toEqual([expect.stringMatching(/^\d+$/)]);
  while (isRunning(lines[0])) await new Promise(setImmediate);
});

test.concurrent.each([{ neverKill: true }, { outlives: true }])(
  "with %j, a child may take longer to stop",
  async (more) => {
    const script = "trap 'sleep 6; echo saved; exit 0' INT; echo started; while sleep 0.1; do :; done";
    expect(await cancel(script, more)).toMatchObject({ result: { code: 0 }, lines: ["started", "saved"] });
  },
);

test.each([
  ["hangs", "trap '' INT TERM; token=$(sleep 100)", 200, "did not finish in 0.2 s"],
  ["prints without end", "yes", 20_000, "printed more than 16 MiB"],
])("a program for credentials that %s is killed", async (_, script, timeoutMs, message) => {
  await expect(ask(contextWith(), shell(script, { timeoutMs }))).rejects.toThrow(message);
});

test("a query takes a path with spaces, and gets no ambient credentials", async () => {
  const program = join(directory, "tool");
  writeFileSync(program, '#!/bin/sh\necho "$1|$TF_TOKEN_a"\n', { mode: 0o755 });
  const context = { ...contextWith(), env: { ...process.env, TF_TOKEN_a: crypto.randomUUID() } };
  expect(await query(context, { program, args: ["one two"] })).toBe("one two|");
});

test.each([
  [shell("echo why >&2; exit 3"), "exited with 3"],
  [{ program: join(directory, "absent"), args: [] }, "could not be started"],
  [{ program: "true", args: ["\0"] }, "could not be started"],
])("a query of %j fails with its reason", async (command, message) => {
  await expect(query(contextWith(), command)).rejects.toThrow(message);
});

// Runs the sandbox in private namespaces and cgroups, and removes those when the command has ended.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createCgroups, removeCgroup } from "./cgroups.ts";
import { exitStatus, onInterrupt, until } from "./processes.ts";

const graceMs = 2000;

let interrupted: number | undefined;
onInterrupt((status) => {
  interrupted = status;
  // A terminal's Ctrl-C has reached the command too, so it may end by itself.
  setTimeout(endNamespaces, graceMs).unref();
});

const cgroups = createCgroups(`slipway-sandbox-${process.pid}`);
const joinThenRun = 'while [ "$1" != -- ]; do echo $$ >"$1/cgroup.procs" || exit; shift; done; shift; exec "$@"';
const sandbox = spawn(
  "sh",
  [
    ["-c", joinThenRun, "sh", ...cgroups.map(({ folder }) => folder), "--"],
    ["setpriv", "--pdeathsig", "KILL"],
    ["unshare", "--net", "--mount", "--pid", "--uts", "--ipc", "--cgroup", "--fork", "--mount-proc", "--kill-child"],
    [join(import.meta.dirname, "prepare-namespaces")],
    cgroups.map(({ type, options, mountpoint }) => `${type}:${options}:${mountpoint}`),
    ["--", ...process.argv.slice(2)],
  ].flat(),
  { stdio: "inherit" },
);

const status = await exitStatus(sandbox);
await until("the sandbox's processes to end", () => {
  for (const { folder } of cgroups) removeCgroup(folder);
  return true;
});
process.exit(interrupted ?? status);

/** All processes go with the first one. unshare is left alive to reap that, and ends only then. */
function endNamespaces(): void {
  if (sandbox.pid === undefined || sandbox.exitCode !== null || sandbox.signalCode !== null) return;
  const first = Number(readFileSync(`/proc/${sandbox.pid}/task/${sandbox.pid}/children`, "utf8"));
  process.kill(first || sandbox.pid, "SIGKILL");
}

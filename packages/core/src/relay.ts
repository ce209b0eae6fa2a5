import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";

/**
 * Forwards a child's output, and keeps reading it if Slipway is killed, because a write to a closed pipe would kill the
 * child (SIGPIPE). Writing to a file would also avoid SIGPIPE, but on a full disk it would lose the state that Terraform
 * prints when it cannot save it. Windows has no SIGPIPE, so it needs no relay.
 */
export function startRelay(): ChildProcessByStdio<Writable, Readable, null> | undefined {
  if (process.platform === "win32") return undefined;
  return spawn("/bin/sh", ["-c", "command -p cat; command -p cat >/dev/null"], {
    cwd: "/",
    env: {},
    stdio: ["pipe", "pipe", "ignore"],
    detached: true,
  });
}

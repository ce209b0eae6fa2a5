// Gitea's runner, act and npm use whatever Node is there. So nothing else loads before this check.
function isNodeTooOld(): boolean {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 19)) return false;
  console.error(`slipway: Node ${process.versions.node} is too old; install Node 22.19 or later.`);
  process.exitCode = 2;
  return true;
}

/**
 * The process ends by itself if it can: `process.exit` hangs for good if V8 is compiling in the background and needs a
 * collection. It is kept for a connection that a library leaves open, and by then the compiler is idle.
 */
async function exit(status: number): Promise<void> {
  process.exitCode = status;
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write("", resolve))),
  );
  setTimeout(() => process.exit(), 250).unref();
}

export async function runAction(step: string): Promise<void> {
  if (!isNodeTooOld()) await exit(await (await import("./action.ts")).runAction(step));
}

export async function runCli(): Promise<void> {
  if (!isNodeTooOld()) await exit(await (await import("./cli.ts")).runCommandLine(process.argv.slice(2)));
}

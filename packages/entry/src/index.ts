// Gitea's runner, act and npm use whatever Node is there. So nothing else loads before this check.
function isNodeTooOld(): boolean {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 19)) return false;
  console.error(`slipway: Node ${process.versions.node} is too old; install Node 22.19 or later.`);
  process.exitCode = 2;
  return true;
}

/** A connection that a library keeps open would hold the process until the server hangs up. Pipes are flushed first. */
async function exit(status: number): Promise<never> {
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write("", resolve))),
  );
  process.exit(status);
}

export async function runAction(step: string): Promise<void> {
  if (!isNodeTooOld()) await exit(await (await import("./action.ts")).action(step));
}

export async function runCli(): Promise<void> {
  if (!isNodeTooOld()) await exit(await (await import("./cli.ts")).cli(process.argv.slice(2)));
}

export async function runAction(step: string): Promise<void> {
  process.exitCode = await (await import("./action.ts")).action(step);
}

export async function runCli(): Promise<void> {
  process.exitCode = await (await import("./cli.ts")).cli(process.argv.slice(2));
}

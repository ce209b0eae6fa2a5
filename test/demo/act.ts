import { spawn } from "node:child_process";
import { cp, mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import * as z from "zod";
import { exitStatus } from "../sandbox/processes.ts";

export interface WorkflowRun {
  repository: string;
  /** A checkout of Slipway, or the bundle that is laid out like one. */
  slipway: string;
  /** The event, then act's own arguments. */
  args: string[];
  secrets?: Record<string, string>;
  vars?: Record<string, string>;
  onLine?: (step: string, line: string) => void;
}

export interface StepRun {
  name: string;
  result: string;
  seconds: number;
  log: string;
}

const lineSchema = z.object({
  msg: z.string(),
  step: z.string().optional(),
  stepResult: z.string().optional(),
  executionTime: z.number().optional(),
  raw_output: z.boolean().optional(),
  command: z.string().optional(),
});

/** Runs a workflow on this machine with act. Steps get credentials only as the workflow hands them on. */
export async function runWorkflow(run: WorkflowRun): Promise<{ status: number; steps: StepRun[]; log: string }> {
  const folder = await mkdtemp(join(tmpdir(), "act-"));
  // act copies the folder that it is given, so this one has no node_modules.
  for (const path of ["actions", "dist", "package.json"])
    await cp(join(run.slipway, path), join(folder, "slipway", path), { recursive: true });
  await writeFile(join(folder, "secrets.yml"), JSON.stringify(run.secrets ?? {}), { mode: 0o600 });
  await writeFile(join(folder, "vars.yml"), JSON.stringify(run.vars ?? {}));

  const args = [
    ...run.args,
    ...["--json", "--platform=ubuntu-latest=-self-hosted", "--no-cache-server", "--container-daemon-socket=-"],
    ...[`--secret-file=${join(folder, "secrets.yml")}`, `--var-file=${join(folder, "vars.yml")}`],
    `--local-repository=OWNER/slipway@main=${join(folder, "slipway")}`,
  ];
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(KUBECONFIG$|SANDBOX_|AWS_(ACCESS|SECRET))/.test(name)),
  );
  const act = spawn("act", args, { cwd: run.repository, env, stdio: ["ignore", "pipe", "pipe"] });
  const exited = exitStatus(act);

  const steps: StepRun[] = [];
  let [log, pending] = ["", ""];
  const read = async (input: NodeJS.ReadableStream): Promise<void> => {
    for await (const text of createInterface({ input })) {
      const line = text.startsWith("{") ? lineSchema.parse(JSON.parse(text)) : { msg: text };
      log += `${line.msg.trimEnd()}\n`;
      if (line.step === undefined) continue;
      if (line.raw_output || line.command === "error" || line.command === "warning") {
        pending += `${line.msg.trimEnd()}\n`;
        run.onLine?.(line.step, line.msg.trimEnd());
      }
      if (line.stepResult) {
        steps.push({
          name: line.step,
          result: line.stepResult,
          seconds: (line.executionTime ?? 0) / 1e9,
          log: pending,
        });
        pending = "";
      }
    }
  };
  await Promise.all([read(act.stdout), read(act.stderr)]);
  return { status: await exited, steps, log };
}

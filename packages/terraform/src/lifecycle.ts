import { mkdtemp } from "node:fs/promises";
import { join, relative } from "node:path";
import { type Context, type Environment, type Problem, problemsOf } from "@slipway/core";
import * as z from "zod";
import type { Counts } from "./events.ts";
import { Terraform } from "./terraform.ts";

export type Mode = "plan" | "apply" | "destroy";

export interface Settings {
  program: string;
  mode: Mode;
  env: Environment;
  varFiles: string[];
}

export interface ExampleResult extends Counts {
  example: string;
  status: "done" | "failed";
}

export interface Outcome {
  result: ExampleResult;
  outputs: Record<string, unknown>;
  problems: Problem[];
}

const outputsSchema = z.record(z.string(), z.object({ sensitive: z.boolean(), value: z.unknown() }));

export async function runExample(
  context: Context,
  folder: string,
  { program, mode, env, varFiles }: Settings,
): Promise<Outcome> {
  const example = relative(context.directory, folder) || ".";
  // A plan holds sensitive values in clear.
  const scratch = await mkdtemp(join(context.scratch, "example-"));
  const terraform = new Terraform(context, program, folder, { TF_DATA_DIR: join(scratch, "data"), ...env });
  let counts: Counts = { add: 0, change: 0, remove: 0 };
  context.log.info(`${example}: ${mode}`);
  try {
    await terraform.plain("init", "-no-color");
    counts = await terraform.streamed(
      "plan",
      `-out=${join(scratch, "plan")}`,
      ...varFiles.map((file) => `-var-file=${file}`),
      ...(mode === "destroy" ? ["-destroy"] : []),
    );
    if (mode !== "plan") counts = await terraform.streamed("apply", join(scratch, "plan"));
    const all = mode === "apply" ? outputsSchema.parse(JSON.parse(await terraform.ask("output", "-json"))) : {};
    const outputs = Object.fromEntries(
      Object.entries(all).flatMap(([name, { sensitive, value }]) => (sensitive ? [] : [[name, value]])),
    );
    return { result: { example, status: "done", ...counts }, outputs, problems: [] };
  } catch (error) {
    const problems = problemsOf(error).map((problem) => ({ ...problem, message: `${example}: ${problem.message}` }));
    return { result: { example, status: "failed", ...counts }, outputs: {}, problems };
  }
}

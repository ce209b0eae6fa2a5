import {
  ask,
  type Command,
  CommandFailure,
  type Context,
  type Environment,
  Failure,
  findTool,
  kindOfPath,
  type Problem,
  run,
} from "@slipway/core";
import { type Counts, parseEvent, problemOf } from "./events.ts";

export async function findTerraform(context: Context, name: string): Promise<string> {
  const program = await findTool(
    name,
    context,
    "Install Terraform or OpenTofu, or name one with terraform. In a workflow, add hashicorp/setup-terraform.",
  );
  // The setup actions' wrapper turns exit code 2 into 0, copies all output into step outputs, and forwards no signals.
  const unwrapped = program.replace(/(\.exe)?$/i, "-bin$1");
  return kindOfPath(unwrapped) ? unwrapped : program;
}

/** Terraform or OpenTofu, in one folder. */
export class Terraform {
  readonly #context: Context;
  readonly #command: Omit<Command, "args"> & { directory: string };

  constructor(context: Context, program: string, directory: string, env: Environment) {
    this.#context = context;
    this.#command = {
      program,
      directory,
      env: { TF_IN_AUTOMATION: "1", TF_INPUT: "0", CHECKPOINT_DISABLE: "1", ...env },
      credentials: ["aws", "actions", "terraform"],
    };
  }

  async plain(...args: string[]): Promise<void> {
    await run(this.#context, { ...this.#command, args });
  }

  /** For output that may hold sensitive values. */
  ask(...args: string[]): Promise<string> {
    return ask(this.#context, { ...this.#command, args });
  }

  /** Runs a command with `-json`: logs its progress, returns its counts, and fails with its diagnostics. */
  async streamed(name: string, ...args: string[]): Promise<Counts> {
    const { log } = this.#context;
    const errors: Problem[] = [];
    let counts: Counts = { add: 0, change: 0, remove: 0 };
    const onLine = (line: string): void => {
      const event = parseEvent(line);
      counts = event?.changes ?? counts;
      if (event?.diagnostic?.severity === "error") errors.push(problemOf(event.diagnostic, this.#command.directory));
      else if (event?.diagnostic) log.warn(problemOf(event.diagnostic, this.#command.directory).message);
      else if (event?.type !== "version" && event?.type !== "outputs") log.info(`  ${event?.["@message"] ?? line}`);
    };
    try {
      await run(this.#context, { ...this.#command, args: [name, "-json", ...args], onLine });
    } catch (error) {
      throw error instanceof CommandFailure && errors.length > 0 ? new Failure(errors) : error;
    }
    return counts;
  }
}

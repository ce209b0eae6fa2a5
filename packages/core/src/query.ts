import { getExecOutput } from "@actions/exec";
import { unlessAborted } from "./abort.ts";
import { childEnvironment } from "./environment.ts";
import { causeOf } from "./errors.ts";
import { type Command, CommandFailure } from "./process.ts";
import type { Context } from "./step.ts";

/**
 * Runs a short local command that changes nothing, such as `git rev-parse`, and returns its standard output.
 * @actions/exec cannot signal a child, so a cancel only ends the wait. Use `ask` for a command that may take long.
 */
export async function query(
  context: Context,
  command: Pick<Command, "program" | "args" | "directory" | "env">,
): Promise<string> {
  context.signal.throwIfAborted();
  // @actions/exec does not catch the error that Node throws for such an argument, and the process would crash.
  if (command.args.some((arg) => arg.includes("\0")))
    throw new CommandFailure(command, "could not be started: an argument has a null byte", []);
  // Without the quotes, it splits the program's path at spaces.
  const running = getExecOutput(`"${command.program.replaceAll('"', '\\"')}"`, command.args, {
    cwd: command.directory ?? context.directory,
    env: { ...childEnvironment(context.env), ...command.env } as Record<string, string>,
    // Otherwise it prints the command and its output, and the runner would obey a `::command::` in them.
    silent: true,
    ignoreReturnCode: true,
  }).catch((error: unknown) => {
    throw new CommandFailure(command, `could not be started: ${causeOf(error)}`, []);
  });
  const { exitCode, stdout, stderr } = await unlessAborted(context.signal, running);
  if (exitCode === 0) return stdout.trim();
  const ending = Number.isInteger(exitCode) ? `exited with ${exitCode}` : "was stopped by a signal";
  throw new CommandFailure(command, ending, stderr.split(/\r?\n/).filter(Boolean));
}

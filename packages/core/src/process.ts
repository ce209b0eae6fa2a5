import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import which from "which";
import { childEnvironment, type Credentials } from "./environment.ts";
import { causeOf, Failure, UsageError } from "./errors.ts";
import { mebibyte, resolvePath } from "./files.ts";
import type { Environment, Place } from "./input.ts";
import { shareOwnership } from "./ownership.ts";
import { startRelay } from "./relay.ts";
import type { Context } from "./step.ts";

export interface Command {
  program: string;
  args: string[];
  directory?: string;
  /** Added to the inherited environment; `undefined` removes a variable. */
  env?: Environment;
  credentials?: Credentials[];
  /** Standard output is data: it is returned, and never logged or quoted. */
  capture?: boolean;
  /** The text for standard input. */
  input?: string;
  /** Receives the lines that would be logged. */
  onLine?: (line: string) => void;
  /** Exit codes other than 0 that count as success. */
  accept?: number[];
  /** The child can finish its work if Slipway is killed. Do not combine it with `capture`. */
  outlives?: boolean;
  /** After a cancel, the child may take as long as it needs. Terraform needs that to save its state. `outlives` implies it. */
  neverKill?: boolean;
  /** For a program that only prints credentials: it is stopped after this time, or when it prints too much. */
  timeoutMs?: number;
}

export interface Completed {
  code: number;
  stdout: string;
}

const linesKept = 200;
const linesQuoted = 20;
/** The Actions runner kills Slipway 10 s after a cancel, and Slipway must clean up before then. */
const gracePeriodMs = 5000;
const maxCredentialBytes = 16 * mebibyte;

/** How long a program that prints credentials, such as an exec plugin, may take. It may wait for a login in a browser. */
export const credentialTimeoutMs = 60_000;

export class CommandFailure extends Failure {
  /** The last lines of output, for callers that can find the cause in them. */
  readonly lines: string[];

  constructor({ program, args }: Command, ending: string, lines: string[]) {
    super({
      message: `${[basename(program), ...args].join(" ")} ${ending}.`,
      evidence: lines.slice(-linesQuoted).join("\n"),
    });
    this.lines = lines;
  }
}

/** Finds a program by name on PATH, or by path. */
export async function findTool(name: string, place: Place, fix: string): Promise<string> {
  const byPath = /[/\\]/.test(name);
  const found = await which(byPath ? resolvePath(place.directory, name) : name, {
    path: place.env.PATH,
    nothrow: true,
  });
  if (found === null)
    throw new UsageError({
      message: byPath ? `${name} does not exist, or is not executable.` : `${name} was not found on PATH.`,
      fix,
    });
  return found;
}

export async function run(context: Context, command: Command): Promise<Completed> {
  context.signal.throwIfAborted();
  const relay = command.outlives ? startRelay() : undefined;
  const child = spawn(command.program, command.args, {
    cwd: command.directory ?? context.directory,
    env: { ...childEnvironment(context.env, command.credentials), ...command.env },
    stdio: [command.input === undefined ? "ignore" : "pipe", relay?.stdin ?? "pipe", relay?.stdin ?? "pipe"],
    // In its own process group, a child gets Ctrl-C only once, from Slipway. Terraform loses state on a second signal.
    detached: process.platform !== "win32",
  });
  relay?.stdin.destroy();
  child.stdin?.on("error", () => undefined).end(command.input);
  if (command.outlives && child.pid) shareOwnership(child.pid);
  const stopWatching = stopWhenNeeded(child, command, context.signal);

  const lines: string[] = [];
  const captured: Buffer[] = [];
  if (command.capture) child.stdout?.on("data", (chunk: Buffer) => captured.push(chunk));
  const pipes = (command.capture ? [child.stderr] : [child.stdout, child.stderr]).filter((pipe) => pipe !== null);
  const reading = (relay ? [relay.stdout] : pipes).map((input) => {
    createInterface({ input, crlfDelay: Infinity }).on("line", (line) => {
      if (line.trim() !== "" && lines.push(line) > linesKept) lines.shift();
      if (command.onLine) command.onLine(line);
      else context.log.info(`  ${line}`);
    });
    return once(input, "close");
  });

  let code: number | null;
  let exceededLimit: string | undefined;
  try {
    [code] = (await once(child, "close")) as [number | null];
    await Promise.all(reading);
  } catch (error) {
    throw new CommandFailure(command, `could not be started: ${causeOf(error)}`, []);
  } finally {
    exceededLimit = stopWatching();
  }
  if (exceededLimit) throw new CommandFailure(command, exceededLimit, lines);
  if (code === 0 || (code !== null && command.accept?.includes(code)))
    return { code, stdout: Buffer.concat(captured).toString() };
  throw new CommandFailure(
    command,
    code === null ? `was stopped by ${child.signalCode ?? "a signal"}` : `exited with ${code}`,
    lines,
  );
}

/**
 * On a cancel, sends the child one SIGINT, and kills its process group after the grace period. At a limit, kills the
 * group at once. Call the result when the child has ended: it says which limit was exceeded, if any.
 */
function stopWhenNeeded(
  child: ChildProcess,
  { outlives, neverKill = outlives, timeoutMs }: Command,
  signal: AbortSignal,
): () => string | undefined {
  const timers: NodeJS.Timeout[] = [];
  let exceededLimit: string | undefined;
  const kill = (limit?: string): void => {
    exceededLimit ??= limit;
    killGroup(child);
  };
  const interrupt = (): void => {
    child.kill("SIGINT");
    if (!neverKill) timers.push(setTimeout(kill, gracePeriodMs));
  };
  signal.addEventListener("abort", interrupt);
  if (!neverKill) killAtExit(child);

  if (timeoutMs !== undefined) {
    timers.push(setTimeout(kill, timeoutMs, `did not finish in ${timeoutMs / 1000} s, and was killed`));
    let bytes = 0;
    for (const pipe of [child.stdout, child.stderr])
      pipe?.on("data", (chunk: Buffer) => {
        bytes += chunk.length;
        if (bytes > maxCredentialBytes) kill(`printed more than ${maxCredentialBytes / mebibyte} MiB, and was killed`);
      });
  }
  return () => {
    signal.removeEventListener("abort", interrupt);
    timers.forEach(clearTimeout);
    // A wrapper script may exit on the signal, and leave its own children running.
    if (signal.aborted && !neverKill) kill();
    return exceededLimit;
  };
}

const running = new Set<ChildProcess>();

/** A step can end before its child does, when other work beside the child has failed or was cancelled. */
function killAtExit(child: ChildProcess): void {
  if (running.size === 0) process.once("exit", killRunning);
  running.add(child);
  child.once("close", () => {
    running.delete(child);
    if (running.size === 0) process.off("exit", killRunning);
  });
}

function killRunning(): void {
  running.forEach(killGroup);
}

function killGroup(child: ChildProcess): void {
  try {
    if (child.pid) process.kill(-child.pid, "SIGKILL");
  } catch {
    // The group has ended already, or this is Windows, which has no process groups.
    child.kill("SIGKILL");
  }
  // A process that has left the group may still hold the pipes open.
  child.stdout?.destroy();
  child.stderr?.destroy();
}

/** Runs a program and returns its standard output. Nothing is logged. */
export async function ask(context: Context, command: Command): Promise<string> {
  return (await run(context, { ...command, capture: true, onLine: () => undefined })).stdout.trim();
}

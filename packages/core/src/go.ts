import { resolve } from "node:path";
import { Failure, type Problem } from "./errors.ts";
import type { Place } from "./input.ts";
import { CommandFailure, findTool } from "./process.ts";

export function findGo(place: Place): Promise<string> {
  return findTool("go", place, "Install Go; in a workflow, add actions/setup-go before this step.");
}

/** The compiler's `file.go:line:column: message` lines, also behind a prefix such as an image builder's. */
export function goErrors(lines: string[], directory: string): Problem[] {
  const found = new Map<string, Problem>();
  for (const text of lines) {
    const [, file, line, message] = /(?:^|\s)(\S+\.go):(\d+):(?:\d+:)? (.+)/.exec(text) ?? [];
    if (file && message)
      found.set(`${file}:${line ?? ""}:${message}`, { message, file: resolve(directory, file), line: Number(line) });
  }
  return [...found.values()];
}

/** For `.catch`: a command that failed on Go code fails with the compiler's errors, at their files and lines. */
export function liftGoErrors(directory: string): (error: unknown) => never {
  return (error) => {
    const problems = error instanceof CommandFailure ? goErrors(error.lines, directory) : [];
    throw problems.length > 0 ? new Failure(problems) : error;
  };
}

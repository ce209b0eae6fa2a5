import { dirname, join, resolve } from "node:path";
import { Failure, type Problem } from "./errors.ts";
import { glob, kindOfPath, readText } from "./files.ts";
import type { Environment, Place } from "./input.ts";
import { CommandFailure, findTool } from "./process.ts";

export function findGo(place: Place): Promise<string> {
  return findTool("go", place, "Install Go; in a workflow, add actions/setup-go before this step.");
}

/** The compiler's `file.go:line:column: message` lines, also after a prefix, such as the one that an image builder adds. */
export function goErrors(lines: string[], directory: string): Problem[] {
  const found = new Map<string, Problem>();
  for (const text of lines) {
    const [, file, line, message] = /(?:^|\s)(\S+\.go):(\d+):(?:\d+:)? (.+)/.exec(text) ?? [];
    if (file && message)
      found.set(`${file}:${line ?? ""}:${message}`, { message, file: resolve(directory, file), line: Number(line) });
  }
  return [...found.values()];
}

/** For `.catch`: replaces a command's failure with the Go compiler's errors, each with its file and line. */
export function liftGoErrors(directory: string): (error: unknown) => never {
  return (error) => {
    const problems = error instanceof CommandFailure ? goErrors(error.lines, directory) : [];
    throw problems.length > 0 ? new Failure(problems) : error;
  };
}

/** The files that the pattern `./...` matches, and the files of nested modules. */
export function goFilesIn(folder: string): Promise<string[]> {
  const ignore = ["**/{vendor,testdata,node_modules,_*}/**"];
  return glob("**/*.go", { cwd: folder, absolute: true, ignore, followSymbolicLinks: false });
}

/** The modules on disk that the code in a folder can import. All are absolute paths. */
export interface LocalModules {
  /** The folder of the code's own go.mod. */
  own?: string;
  /** The go.work that applies, and the folders that it uses. */
  workspace?: string;
  members: string[];
  /** The folders that `replace` lines name, in the go.work or in any of these modules. */
  replacements: string[];
}

/** Parses the files without Go, because a job that only detects changes has no Go installed. */
export async function readLocalModules(folder: string, { GOWORK }: Environment): Promise<LocalModules> {
  const ownFile = findUpward(folder, "go.mod");
  const workspace = GOWORK === "off" ? undefined : GOWORK && GOWORK !== "auto" ? GOWORK : findUpward(folder, "go.work");
  const members = await readFolders(workspace, "use");
  const files = [ownFile, workspace, ...members.map((member) => join(member, "go.mod"))];
  const replacements = await Promise.all(files.map((file) => readFolders(file, "replace")));
  return { own: ownFile && dirname(ownFile), workspace, members, replacements: [...new Set(replacements.flat())] };
}

export function findUpward(folder: string, name: string): string | undefined {
  if (kindOfPath(join(folder, name)) === "file") return join(folder, name);
  return dirname(folder) === folder ? undefined : findUpward(dirname(folder), name);
}

async function readFolders(file: string | undefined, verb: "use" | "replace"): Promise<string[]> {
  if (file === undefined || kindOfPath(file) !== "file") return [];
  // Each line ends with the folder, or else with the version of a module that is downloaded.
  return goDirectives(await readText(file), verb)
    .map((words) => words.at(-1) ?? "")
    .filter((path) => verb === "use" || /^[./]/.test(path))
    .map((path) => resolve(dirname(file), path));
}

/** The words of each directive of one kind in a go.mod or go.work, whether it stands alone or in a block. */
export function goDirectives(text: string, verb: string): string[][] {
  let block: string[] = [];
  return text.split("\n").flatMap((line) => {
    const tokens = line.match(/\/\/.*|"[^"]*"|`[^`]*`|[()]|(?:(?!\/\/)[^\s()])+/g) ?? [];
    const words = tokens.filter((token) => !token.startsWith("//")).map((token) => token.replace(/^["`]|["`]$/g, ""));
    if (words.includes("(") || words.includes(")")) {
      block = words.includes(")") ? [] : words.slice(0, 1);
      return [];
    }
    const [first, ...rest] = [...block, ...words];
    return first === verb && rest.length > 0 ? [rest] : [];
  });
}

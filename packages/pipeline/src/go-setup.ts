// What a workflow must know to set Go up. Go is not installed yet, so its files are read directly.
import { readdir } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { type Environment, findUpward, glob, goDirectives, readLocalModules, readText } from "@slipway/core";

/** A newer Go builds an older module, so one Go serves them all. It is empty if there is no module. */
export async function findGoVersion(folders: string[], env: Environment): Promise<string> {
  const ignore = ["**/{vendor,testdata,node_modules,_*}/**"];
  const filesOf = async (cwd: string): Promise<(string | undefined)[]> => {
    const { workspace, members, replacements } = await readLocalModules(cwd, env);
    return [
      ...(await glob("**/go.mod", { cwd, absolute: true, ignore, followSymbolicLinks: false })),
      ...[cwd, ...members, ...replacements].map((folder) => findUpward(folder, "go.mod")),
      workspace,
    ];
  };
  const files = new Set((await Promise.all(folders.map(filesOf))).flat().filter((file) => file !== undefined));
  return chooseGoVersion(await Promise.all([...files].map((file) => readText(file))));
}

/** The newest that the files ask for, as actions/setup-go writes it: 1.27rc1 is 1.27.0-rc.1. */
export function chooseGoVersion(goMods: string[]): string {
  const written = goMods.flatMap((text) => [...goDirectives(text, "go"), ...goDirectives(text, "toolchain")]);
  const versions = written.flatMap(([word = ""]) => {
    const [, minor, patch, stage, number] = /^(?:go)?1\.(\d+)(?:\.(\d+)|(beta|rc)(\d+))?/.exec(word) ?? [];
    if (minor === undefined) return [];
    // In Go's order, 1.27 is older than 1.27rc1, which is older than 1.27.0.
    const rank = patch ? 3 : ["beta", "rc"].indexOf(stage ?? "") + 1;
    const end = patch ? `.${patch}` : stage ? `.0-${stage}.${number ?? ""}` : "";
    return [{ text: `1.${minor}${end}`, order: Number(minor) * 1e6 + rank * 1e4 + Number(patch ?? number ?? 0) }];
  });
  return versions.sort((a, b) => b.order - a.order)[0]?.text ?? "";
}

/** A runner that keeps its disk between jobs has Go's modules already. Restoring them there fails with "File exists". */
export async function keepsGoCaches(env: Environment): Promise<boolean> {
  if (env.RUNNER_ENVIRONMENT === "github-hosted") return false;
  const goPath = env.GOPATH?.split(delimiter)[0] || join(homedir(), "go");
  return (await readdir(env.GOMODCACHE || join(goPath, "pkg/mod")).catch(() => [])).length > 0;
}

import { commitAll } from "../../demo/team.ts";
import { folderWith, must } from "./programs.ts";

/** git takes a submodule from a folder only if that is allowed. */
export const gitIn = (cwd, ...args) => must("git", ["-c", "protocol.file.allow=always", ...args], { cwd });

export const commitFiles = (cwd, files = {}) => commitAll(folderWith(files, cwd), "Change");

/** A repository with one commit of these files, and of these repositories as submodules, by their paths. */
export async function repositoryWith(files, submodules = {}) {
  const cwd = folderWith();
  await gitIn(cwd, "init", "--quiet");
  for (const [path, origin] of Object.entries(submodules)) await gitIn(cwd, "submodule", "add", origin, path);
  await gitIn(cwd, "submodule", "update", "--init", "--recursive");
  await commitFiles(cwd, files);
  return cwd;
}

import { mkdir, mkdtemp, realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { kindOfPath } from "./files.ts";
import { askGit, submoduleMode } from "./git.ts";
import { ask, CommandFailure, findTool } from "./process.ts";
import { query } from "./query.ts";
import type { Context } from "./step.ts";

export interface Submodule {
  /** From the root of the outermost repository. */
  path: string;
  commit: string;
}

interface Checkout {
  gitFolder: string;
  commit: string;
  /** Where the user has this repository checked out, if at all. */
  workingTree: string;
  destination: string;
}

export interface CommitFiles {
  /** The commit's files. */
  tree: string;
  /** The root of the user's own checkout. */
  top: string;
  missing: Submodule[];
}

/** Writes all files of a git ref to the scratch folder. Throws a CommandFailure if git cannot read the ref. */
export async function writeCommitFiles(context: Context, ref: string): Promise<CommitFiles> {
  const program = await findTool("git", context, "Install git.");
  const revParse = (...args: string[]): Promise<string> => query(context, { program, args: ["rev-parse", ...args] });
  const tree = join(await realpath(context.scratch), "baseline");
  const [top, gitFolder] = [await revParse("--show-toplevel"), await revParse("--absolute-git-dir")];
  const commit = await revParse("--verify", "--end-of-options", `${ref}^{commit}`);
  return { tree, top, missing: await checkOut(context, { gitFolder, commit, workingTree: top, destination: tree }) };
}

/**
 * Writes the files of a commit and of its submodules, with a separate git index. Nothing is fetched. Returns the
 * submodules whose commit is not in this clone. Their folders stay empty.
 */
async function checkOut(context: Context, checkout: Checkout): Promise<Submodule[]> {
  const { gitFolder, commit, destination } = checkout;
  const env = {
    GIT_DIR: gitFolder,
    GIT_WORK_TREE: destination,
    GIT_INDEX_FILE: join(await mkdtemp(join(context.scratch, "index-")), "index"),
    GIT_LFS_SKIP_SMUDGE: "1",
  };
  const settings = ["-c", "core.sparseCheckout=false", "-c", "submodule.recurse=false"];
  const git = (...args: string[]): Promise<string> =>
    ask(context, { program: "git", args: [...settings, ...args], env, directory: destination });
  await mkdir(destination, { recursive: true });
  await git("read-tree", commit);
  await git("checkout-index", "--all");

  const missing: Submodule[] = [];
  for (const entry of (await git("ls-files", "--stage", "-z")).split("\0")) {
    const [, mode, pinned = "", path = ""] = /^(\d+) (\w+) \d\t(.*)/s.exec(entry) ?? [];
    if (mode === submoduleMode) missing.push(...(await checkOutSubmodule(context, checkout, { path, commit: pinned })));
  }
  return missing;
}

async function checkOutSubmodule(context: Context, parent: Checkout, submodule: Submodule): Promise<Submodule[]> {
  const { path, commit } = submodule;
  const [workingTree, destination] = [join(parent.workingTree, path), join(parent.destination, path)];
  for (const gitFolder of await gitFoldersOf(context, parent, path)) {
    try {
      const missing = await checkOut(context, { gitFolder, commit, workingTree, destination });
      return missing.map((one) => ({ ...one, path: join(path, one.path) }));
    } catch (error) {
      if (!(error instanceof CommandFailure)) throw error;
    }
  }
  return [submodule];
}

/** git keeps a submodule's history under its name, also after the submodule was moved or removed. */
async function gitFoldersOf(context: Context, parent: Checkout, path: string): Promise<string[]> {
  const settings = await askGit(context, "config", "--list", "-z", "--file", join(parent.destination, ".gitmodules"));
  const name = (settings ?? "")
    .split("\0")
    .map((entry) => /^submodule\.(.*)\.path\n(.*)/s.exec(entry))
    .find((match) => match?.[2] === path)?.[1];
  const kept =
    name && (await askGit(context, "--git-dir", parent.gitFolder, "rev-parse", "--git-path", `modules/${name}`));
  const folders = [join(parent.workingTree, path, ".git"), ...(kept ? [resolve(context.directory, kept)] : [])];
  return folders.filter((folder) => kindOfPath(folder));
}

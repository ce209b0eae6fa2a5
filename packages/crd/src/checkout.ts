import { mkdir, mkdtemp } from "node:fs/promises";
import { join, resolve } from "node:path";
import { ask, askGit, CommandFailure, type Context, kindOfPath, submoduleMode } from "@slipway/core";

export interface Submodule {
  /** From the root of the outermost repository. */
  path: string;
  commit: string;
}

export interface Checkout {
  gitFolder: string;
  commit: string;
  /** Where the user has this repository checked out, if at all. */
  workingTree: string;
  destination: string;
}

/**
 * Writes the files of a commit and of its submodules, with a separate git index. Nothing is fetched. Returns the
 * submodules whose commit is not in this clone. Their folders stay empty.
 */
export async function checkOut(context: Context, checkout: Checkout): Promise<Submodule[]> {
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

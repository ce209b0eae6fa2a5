// Terraform runs in a view of the file system that is made of links, so that Slipway can give it
// another lock file, constraint or backend while the user's files stay as they are and `../` still works.
import { hash } from "node:crypto";
import { cp, lstat, mkdir, readdir, readlink, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, isAbsolute, join, parse, relative } from "node:path";

/** What stands at a path in place of the user's file: a text, a link to another file, or nothing. */
export type Replacement = string | { link: string } | undefined;

export class Overlay {
  readonly #root: string;
  /** The real folders that are folders in the overlay too, with the names that were put there: links or not. */
  readonly #folders = new Map<string, Map<string, boolean>>();

  private constructor(root: string) {
    this.#root = root;
  }

  /** At the same path in each run, if that is free, as `abspath()` and `path.cwd` may end up in state. */
  static async reserve(jobFolder: string, folder: string): Promise<Overlay> {
    const parent = join(jobFolder, "overlays");
    await mkdir(parent, { recursive: true, mode: 0o700 });
    for (let number = 0; ; number++) {
      const root = join(parent, `${hash("sha256", folder).slice(0, 12)}-${number}`);
      try {
        await mkdir(root);
        return new Overlay(root);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      }
    }
  }

  pathOf(real: string): string {
    return join(this.#root, relative(parse(real).root, real));
  }

  /** Terraform resolves links to a module's folder, so each of `folders` is a folder here too. */
  async build(folders: string[], replacements: ReadonlyMap<string, Replacement>): Promise<void> {
    for (const name of await readdir(this.#root)) await rm(join(this.#root, name), { recursive: true });
    this.#folders.clear();
    const replaced = [...replacements].flatMap(([file, content]) => (content === undefined ? [] : [dirname(file)]));
    for (const start of [...folders, ...replaced])
      for (let folder = start; !this.#folders.has(folder); folder = dirname(folder))
        this.#folders.set(folder, new Map());

    for (const folder of this.#folders.keys()) await mkdir(this.pathOf(folder), { recursive: true });
    for (const [folder, placed] of this.#folders) {
      // A folder above the project may be closed to this user, and one for a mirror is not there at all.
      const names = await readdir(folder).catch(() => []);
      const linked = names.filter(
        (name) => !this.#folders.has(join(folder, name)) && !replacements.has(join(folder, name)),
      );
      await Promise.all(linked.map((name) => this.#link(join(folder, name))));
      for (const name of linked) placed.set(name, true);
    }
    for (const [file, content] of replacements) {
      this.#folders.get(dirname(file))?.set(parse(file).base, false);
      if (typeof content === "string") await writeFile(this.pathOf(file), content);
      else if (content) await symlink(content.link, this.pathOf(file));
    }
  }

  /** A link of the user's leads to the overlay's version of its target. */
  async #link(real: string): Promise<void> {
    const target = await readlink(real).catch(() => undefined);
    await symlink(target === undefined ? real : isAbsolute(target) ? this.pathOf(target) : target, this.pathOf(real));
  }

  /** Carries over the files that resources made or deleted, as if Terraform had run in the real folder. */
  async writeBack(): Promise<void> {
    for (const [folder, placed] of this.#folders) {
      const present = new Map(
        (await readdir(this.pathOf(folder), { withFileTypes: true })).map((one) => [one.name, one]),
      );
      for (const [name, entry] of present) {
        const real = join(folder, name);
        const isNew = placed.has(name) ? placed.get(name) && !entry.isSymbolicLink() : !this.#folders.has(real);
        if (isNew) await cp(this.pathOf(real), real, { recursive: true, verbatimSymlinks: true });
      }
      for (const [name, isLink] of placed) {
        const real = join(folder, name);
        if (isLink && !present.has(name) && (await lstat(real).catch(() => undefined))?.isFile()) await rm(real);
      }
    }
  }

  async remove(): Promise<void> {
    await rm(this.#root, { recursive: true, force: true });
  }
}

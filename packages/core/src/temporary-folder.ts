import { lstat, mkdir, mkdtemp, readdir } from "node:fs/promises";
import { join } from "node:path";
import { causeOf, Failure } from "./errors.ts";
import { removeFolder } from "./files.ts";
import type { Log } from "./log.ts";
import { checkOwner, takeOwnership } from "./ownership.ts";

const prefix = "slipway-";

export interface TemporaryFolder {
  path: string;
  /** Only warns if it cannot. */
  remove(): Promise<void>;
}

/** A private folder. A killed run cannot remove its own, which may hold logins and keys, so the next one does. */
export async function makeTemporaryFolder(parent: string, log: Log): Promise<TemporaryFolder> {
  const warnOf = (path: string) => (error: unknown) => {
    log.warn(`Slipway could not remove its folder ${path}: ${causeOf(error)}`);
  };
  await mkdir(parent, { recursive: true, mode: 0o700 });
  for (const left of await findAbandoned(parent)) await removeFolder(left).catch(warnOf(left));

  const path = await mkdtemp(join(parent, prefix));
  const ownership = await takeOwnership(path);
  if (!ownership) throw new Failure(`Another program has changed the new folder ${path}.`);
  return { path, remove: () => ownership.release().catch(warnOf(path)) };
}

async function findAbandoned(parent: string): Promise<string[]> {
  const names = (await readdir(parent).catch(() => [])).filter((name) => name.startsWith(prefix));
  const found = names.map(async (name) => {
    const path = join(parent, name);
    const stats = await lstat(path).catch(() => undefined);
    const isOurs = stats?.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid);
    return isOurs && (await checkOwner(path)) === "gone" ? [path] : [];
  });
  return (await Promise.all(found)).flat();
}

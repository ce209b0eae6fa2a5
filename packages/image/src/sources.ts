import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { lstat, readdir, readFile, readlink, stat } from "node:fs/promises";
import { join, posix } from "node:path";
import { causeOf, Failure, kindOfPath, mebibyte, readText } from "@slipway/core";
import pLimit from "p-limit";
import { isIgnored, mayHoldExceptions, parseDockerignore, type Rule } from "./dockerignore.ts";

/** The rules of the first of these files that exists. */
export async function readIgnoreRules(...candidates: string[]): Promise<Rule[]> {
  const file = candidates.find((path) => kindOfPath(path) === "file");
  return file ? parseDockerignore(await readText(file), file) : [];
}

/** The files, links and folders that a builder is sent, as paths within the context. */
export async function listContext(root: string, rules: Rule[], folder = ""): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(unreadable(join(root, folder)));
  const found = await Promise.all(
    entries.map(async (entry) => {
      const path = posix.join(folder, entry.name);
      const ignored = isIgnored(rules, path);
      const enter = entry.isDirectory() && (!ignored || mayHoldExceptions(rules, path));
      // Builders pass over an ignored folder that they cannot read.
      const closed = (error: unknown): string[] | Promise<never> => (ignored ? [] : Promise.reject(error as Error));
      const inside = enter ? await listContext(root, rules, path).catch(closed) : [];
      return ignored && inside.length === 0 ? [] : [path, ...inside];
    }),
  );
  return found.flat();
}

/** All that a `COPY` would keep of each path: its name, kind, permissions and content, but not its time or owner. */
export function describePaths(root: string, paths: string[], links: "keep" | "follow" = "keep"): Promise<string[][]> {
  return pLimit(16).map([...new Set(paths)].sort(), async (path) => {
    const file = join(root, path);
    return [path, ...(await describe(file, links).catch(unreadable(file)))];
  });
}

async function describe(file: string, links: "keep" | "follow"): Promise<string[]> {
  const stats = await (links === "keep" ? lstat(file) : stat(file));
  if (stats.isSymbolicLink()) return ["link", await readlink(file)];
  if (!stats.isFile()) return [stats.mode.toString(8)];
  const hash = createHash("sha256");
  if (stats.size <= mebibyte) hash.update(await readFile(file));
  else for await (const chunk of createReadStream(file, { highWaterMark: mebibyte })) hash.update(chunk as Buffer);
  return [stats.mode.toString(8), hash.digest("hex")];
}

function unreadable(file: string): (error: unknown) => never {
  return (error) => {
    throw new Failure({
      message: `It is part of the build context, and cannot be read: ${causeOf(error)}.`,
      file,
      fix: "Add it to .dockerignore.",
    });
  };
}

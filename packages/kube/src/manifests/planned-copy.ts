import { mkdir, mkdtemp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Context, pathInCopy } from "@slipway/core";

/**
 * Returns the path that kustomize or helm must read. If a dry run has planned file changes, this is a copy that has
 * them, together with the `others` that it refers to.
 */
export async function copyWithPlannedFiles(
  { planned, scratch }: Context,
  path: string,
  others: string[] = [],
): Promise<string> {
  if (planned.isEmpty) return path;
  const root = await mkdtemp(join(scratch, "planned-"));
  const copyOf = (real: string): string => pathInCopy(root, real);
  for (const real of new Set([path, ...others])) {
    await mkdir(dirname(copyOf(real)), { recursive: true });
    await planned.copy(real, copyOf(real));
  }
  return copyOf(path);
}

import { mkdir, mkdtemp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Context, pathInCopy } from "@slipway/core";

/** `path` for kustomize or helm to read. After a dry run's generators it is a copy, with the `others` that it refers to. */
export async function asPlanned({ planned, scratch }: Context, path: string, others: string[] = []): Promise<string> {
  if (planned.isEmpty) return path;
  const root = await mkdtemp(join(scratch, "planned-"));
  const copyOf = (real: string): string => pathInCopy(root, real);
  for (const real of new Set([path, ...others])) {
    await mkdir(dirname(copyOf(real)), { recursive: true });
    await planned.copy(real, copyOf(real));
  }
  return copyOf(path);
}

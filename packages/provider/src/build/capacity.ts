import { type Environment, mebibyte } from "@slipway/core";

export interface Machine {
  cores: number;
  freeMemory: number;
  env: Environment;
}

export interface Capacity {
  buildsAtOnce: number;
  /** Settings of the garbage collector in Go's own tools. They do not affect a binary or Go's cache. */
  gcSettings: Environment;
}

/** Compiling and linking a provider with a cloud SDK takes about this much. */
const memoryPerBuild = 2048 * mebibyte;
/** Under a lower limit, the compiler would spend most of its time on garbage collection. */
const minMemoryLimit = 768 * mebibyte;

/**
 * Each build runs a compiler on each core. A compiler is faster if it collects garbage less often. So if there is
 * enough memory, each one may use its share of it.
 */
export function capacityFor(platforms: number, { cores, freeMemory, env }: Machine): Capacity {
  const buildsAtOnce = Math.max(1, Math.min(platforms, cores, Math.floor(freeMemory / memoryPerBuild)));
  const limit = Math.floor(freeMemory / buildsAtOnce / cores);
  const isOursToSet = !env.GOGC && !env.GOMEMLIMIT && limit >= minMemoryLimit;
  return { buildsAtOnce, gcSettings: isOursToSet ? { GOGC: "400", GOMEMLIMIT: String(limit) } : {} };
}

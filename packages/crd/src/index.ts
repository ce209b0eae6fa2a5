export * from "./allowances.ts";
export * from "./baseline.ts";
export * from "./check.ts";
export * from "./controller-gen.ts";
export * from "./drift.ts";
export * from "./generate.ts";
export * from "./read-baseline.ts";
export * from "./read.ts";

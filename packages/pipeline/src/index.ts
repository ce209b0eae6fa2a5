export const pipelineSteps = { pipeline: () => import("./pipeline.ts") };
export * from "./prepare-check.ts";
export * from "./shipping-inputs.ts";
export * from "./stages.ts";
export * from "./substeps.ts";
export * from "./target-checks.ts";

/** Each step is a chunk of its own, loaded when it is used. */
export const pipelineSteps = {
  "target-check": () => import("./target-check.ts"),
  "pipeline-plan": () => import("./pipeline-plan.ts"),
  pipeline: () => import("./pipeline.ts"),
};

export const setupSteps = {
  init: () => import("./init.ts"),
  doctor: () => import("./doctor.ts"),
  keygen: () => import("./keygen.ts"),
};
export * from "./pipeline-workflow.ts";
export * from "./stage-page.ts";

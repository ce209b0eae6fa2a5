import type { Catalog } from "@slipway/core";

export const setupSteps = {
  init: () => import("./init.ts"),
  doctor: () => import("./doctor.ts"),
  keygen: () => import("./keygen.ts"),
} satisfies Catalog;
export { makeOwnWorkflows } from "./workflows/workflows.ts";
export * from "./stage-page.ts";

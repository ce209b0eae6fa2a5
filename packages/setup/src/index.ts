import type { Catalog } from "@slipway/core";

export const setupSteps = {
  init: () => import("./init.ts"),
  doctor: () => import("./doctor.ts"),
  keygen: () => import("./keygen.ts"),
} satisfies Catalog;
export * from "./pipeline-workflow.ts";
export * from "./stage-page.ts";

export * from "./cluster.ts";
export * from "./crd.ts";
export * from "./image.ts";
export * from "./provider.ts";
export * from "./registry.ts";
export * from "./run.ts";
export * from "./terraform.ts";
export * from "./workflow.ts";

export * from "./catalog.ts";
export * from "./cluster/operator-inputs.ts";
export * from "./examples/folders-not-run.ts";
export * from "./image/push-access.ts";
export * from "./provider/bucket-access.ts";
export * from "./provider/registry-access.ts";
export * from "./provider/version-or-step.ts";
export * from "./vocabulary.ts";

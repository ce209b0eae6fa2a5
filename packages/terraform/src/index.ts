export * from "./examples.ts";
export * from "./lifecycle.ts";
export * from "./terraform.ts";

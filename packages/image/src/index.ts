export * from "./buildx.ts";
export * from "./docker-config.ts";
export * from "./login.ts";
export * from "./reference.ts";

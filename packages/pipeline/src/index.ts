export * from "./catalog.ts";
export { config, workingDirectory } from "./inputs/run.ts";
export * from "./vocabulary.ts";

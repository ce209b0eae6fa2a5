export * from "./catalog.ts";
export { config, workingDirectory } from "./inputs/run.ts";
export * from "./vocabulary.ts";
export { renderMarkdown } from "./markdown.ts";
export * from "./records.ts";
export * from "./render.ts";

export * from "./api.ts";
export * from "./changed-files.ts";
export * from "./event.ts";
export * from "./parts/parts.ts";
export * from "./parts/project-layout.ts";
export * from "./proposal.ts";
export * from "./changed-parts.ts";
export * from "./run.ts";

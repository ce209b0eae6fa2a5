export { readBuildSecrets } from "./build-secrets.ts";
export { findBuilder, refuseUnusedInputs } from "./builders.ts";
export { requireTagOrCommit } from "./commit-tags.ts";
export { dockerfileIn } from "./dockerfile.ts";
export { type NamedContext, parseNamedContexts } from "./named-contexts.ts";
export { type Published, publishImage } from "./publish.ts";
export { builderNames, type BuildSpec } from "./build-spec.ts";

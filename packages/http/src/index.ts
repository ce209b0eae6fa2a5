export * from "./client.ts";
export type { TlsSettings } from "./dispatcher.ts";
export * from "./fetch.ts";
export * from "./messages.ts";
export { isLoopback, proxyFor } from "./proxy.ts";
export * from "./transient.ts";
export * from "./id-token.ts";

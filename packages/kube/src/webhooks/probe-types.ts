import type { ClientConfig } from "./webhooks.ts";

export type Outcome =
  | { is: "answered" }
  | { is: "unknown"; reason: string }
  | { is: "silent"; reason: string; isNeeded: boolean; brokeOff?: boolean };

/** A way to make the API server call one webhook. */
export interface Probe {
  /** Begins a sentence. */
  name: string;
  clientConfig: ClientConfig;
  file?: string;
  attempt(): Promise<Outcome>;
  end?(): Promise<void>;
}

export const notInjected = "its caBundle has not been injected. Is cert-manager running, and is its Certificate ready?";

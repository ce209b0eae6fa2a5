// The forms of the workflows that are started by hand.
import { environments } from "./secrets.ts";

export const checkbox = (description: string, value: boolean): object => ({
  description,
  type: "boolean",
  default: value,
});

export const environmentField = (description: string): object => ({
  description,
  type: "choice",
  options: environments,
  default: "production",
});

export const dryRunField = checkbox("Only say what would happen", false);

/** Unlike `inputs`, this context has only texts, on every forge. Slipway's steps read them, and no expression does. */
export const answerIn = (name: string): string => `github.event.inputs.${name}`;

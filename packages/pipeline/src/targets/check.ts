import type { Result } from "@slipway/core";

/** The check of a target is declared like a step, but has no action of its own and no outputs. */
export const check = { description: "", outputs: {} };

export const passed = (summary: string): Result<Record<string, never>> => ({ summary, outputs: {} });

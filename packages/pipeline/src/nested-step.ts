import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import type { Context } from "@slipway/core";

/** The context of a step that runs within another: a scratch folder of its own, and `settings` above the user's. */
export async function makeNestedContext(context: Context, settings: Record<string, unknown> = {}): Promise<Context> {
  const own = new Map(
    Object.entries(settings).flatMap(([name, value]) =>
      typeof value === "string" || typeof value === "boolean" ? [[name, { text: String(value) }] as const] : [],
    ),
  );
  return { ...context, sources: [own, ...context.sources], scratch: await mkdtemp(join(context.scratch, "step-")) };
}

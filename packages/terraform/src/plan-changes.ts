import { isDeepStrictEqual } from "node:util";
import { isRecord } from "@slipway/core";
import * as z from "zod";

const changeSchema = z.object({
  actions: z.array(z.string()),
  before: z.unknown().optional(),
  after: z.unknown().optional(),
});
const planSchema = z.object({
  resource_changes: z.array(z.object({ address: z.string(), change: changeSchema })).nullish(),
  output_changes: z.record(z.string(), changeSchema).nullish(),
});

/** What a plan would change, by name only: `demo_thing.a: update (note, size)`. */
export function changesIn(shown: unknown): string[] {
  const plan = planSchema.parse(shown);
  const outputs = Object.entries(plan.output_changes ?? {}).map(([name, { actions }]) => ({
    address: `output.${name}`,
    change: changeSchema.parse({ actions }),
  }));
  return [...(plan.resource_changes ?? []), ...outputs]
    .filter(({ change }) => change.actions.join() !== "no-op")
    .map(({ address, change: { actions, before, after } }) => {
      // What will be known only after apply is missing from `after`, and is no cause.
      const names =
        isRecord(before) && isRecord(after)
          ? Object.keys(after).filter((name) => !isDeepStrictEqual(before[name], after[name]))
          : [];
      return `${address}: ${actions.length > 1 ? "replace" : actions.join()}${names.length > 0 ? ` (${names.join(", ")})` : ""}`;
    });
}

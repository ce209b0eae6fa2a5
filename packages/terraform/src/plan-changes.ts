import { isDeepStrictEqual } from "node:util";
import { isRecord } from "@slipway/core";
import * as z from "zod";

const changeSchema = z.object({
  actions: z.array(z.string()),
  before: z.unknown().optional(),
  after: z.unknown().optional(),
  importing: z.object({}).nullish(),
});
const resourceSchema = z.object({ address: z.string(), previous_address: z.string().nullish(), change: changeSchema });
const planSchema = z.object({
  resource_changes: z.array(resourceSchema).nullish(),
  output_changes: z.record(z.string(), changeSchema).nullish(),
});

export interface PlanChanges {
  /** By name only: `demo_thing.a: update (note, size)`. */
  changes: string[];
  /** The addresses of the existing objects that the plan adopts. */
  imports: string[];
  /** Those that the plan replaces, and whose state has a path in the tree of links that Slipway once ran in. */
  oldPaths: { address: string; prefix: string }[];
}

const symlinkTreePath = /\/[^"\s]*\/overlays\/[\da-f]{12}-\d+(?=\/)/;

export function parsePlanChanges(shown: unknown): PlanChanges {
  const plan = planSchema.parse(shown);
  const resources = plan.resource_changes ?? [];
  const outputs = Object.entries(plan.output_changes ?? {}).map(([name, { actions }]) => ({
    address: `output.${name}`,
    change: { actions },
  }));
  return {
    changes: [...resources, ...outputs].flatMap(describe),
    imports: resources.filter(({ change }) => change.importing).map(({ address }) => address),
    oldPaths: resources.flatMap(({ address, change: { actions, before } }) => {
      const prefix = actions.length > 1 && symlinkTreePath.exec(JSON.stringify(before ?? null))?.[0];
      return prefix ? [{ address, prefix }] : [];
    }),
  };
}

function describe({ address, previous_address: from, change }: z.infer<typeof resourceSchema>): string[] {
  const { actions, before, after, importing } = change;
  // What will be known only after apply is missing from `after`, and is no cause.
  const names =
    isRecord(before) && isRecord(after)
      ? Object.keys(after).filter((name) => !isDeepStrictEqual(before[name], after[name]))
      : [];
  const action = actions.length > 1 ? "replace" : actions.join();
  const steps = [
    importing && "import",
    from && `move from ${from}`,
    action !== "no-op" && `${action}${names.length > 0 ? ` (${names.join(", ")})` : ""}`,
  ].filter(Boolean);
  return steps.length > 0 ? [`${address}: ${steps.join(", ")}`] : [];
}

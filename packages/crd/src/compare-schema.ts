import { isDeepStrictEqual as same } from "node:util";
import type { Schema } from "@slipway/kube";
import { compareTypes, comparators, prunedBy, formatValue } from "./compare-keywords.ts";
import { canPrune } from "./pruning.ts";
import { type Difference, formatPath, type Harm, type Segment } from "./rules.ts";

const structure = ["type", "x-kubernetes-int-or-string", "properties", "items", "additionalProperties"];
const compared = new Set([...structure, ...comparators.flatMap(({ keywords }) => keywords)]);
const lost: Harm = { effect: "lose data", hits: () => true };

/** The server omits false and empty values, so a file that has them means the same. */
export function withoutZeroes<T extends object>(node: T): T {
  const isZero = (value: unknown): boolean =>
    value === false || value === "" || value === null || (Array.isArray(value) && value.length === 0);
  return Object.fromEntries(
    Object.entries(node).filter(([name, value]) => !isZero(value) || (name === "default" && value !== null)),
  ) as T;
}

/** A difference in a field that no rule knows is reported, never ignored. */
export function describeUnclassified(
  before: Record<string, unknown>,
  after: Record<string, unknown>,
  known: ReadonlySet<string>,
): string[] {
  const names = [...new Set([...Object.keys(before), ...Object.keys(after)])].filter(
    (name) => !known.has(name) && !same(before[name], after[name]),
  );
  return names
    .sort()
    .map(
      (name) =>
        `changes ${name} from ${formatValue(before[name])} to ${formatValue(after[name])}. Slipway cannot tell whether that is safe.`,
    );
}

export function compareSchemas(old: Schema, fresh: Schema, at: Segment[] = []): Difference[] {
  if (same(old, fresh)) return [];
  const [before, after] = [withoutZeroes(old), withoutZeroes(fresh)];
  const here = (found: Omit<Difference, "at">, where = at): Difference => ({
    ...found,
    at: where,
    message: `${where.length > 0 ? formatPath(where) : "The object"} ${found.message}`,
  });

  // If the type changes, all other differences follow from that.
  const retyped = compareTypes(before, after);
  if (retyped.length > 0) return retyped.map((found) => here(found));

  const child = (segment: Segment, was: Schema | undefined, is: Schema | undefined): Difference[] => {
    const where = [...at, segment];
    if (was && is) return compareSchemas(was, is, where);
    if (was) {
      const isKept = after["x-kubernetes-preserve-unknown-fields"] === true;
      if (typeof segment !== "string")
        return [
          here({
            rule: "field-removed",
            message: "no longer accepts additional properties.",
            harm: isKept && !canPrune(after) ? undefined : prunedBy(after),
          }),
        ];
      return [
        here(
          {
            rule: "field-removed",
            message: `is removed${isKept ? " from the schema" : ", and the server drops its value from stored objects"}.`,
            harm: isKept ? undefined : lost,
          },
          where,
        ),
      ];
    }
    const wasFree = before["x-kubernetes-preserve-unknown-fields"] === true;
    if (!is || !wasFree) return [];
    const message = "now has a schema. Before, stored objects could have any value here.";
    const dropping = `${message} The server drops the fields that the schema does not name.`;
    return [
      canPrune(is)
        ? here({ rule: "unknown-fields-pruned", message: dropping, harm: prunedBy(is) }, where)
        : here({ rule: "unclassified", message, loss: prunedBy(is) }, where),
    ];
  };

  const valuesOf = ({ additionalProperties }: Schema): Schema | undefined =>
    additionalProperties === true ? {} : additionalProperties || undefined;
  const fieldOf = ({ properties = {} }: Schema, name: string): Schema | undefined =>
    Object.hasOwn(properties, name) ? (properties[name] ?? {}) : undefined;
  const fields = [...new Set([...Object.keys(before.properties ?? {}), ...Object.keys(after.properties ?? {})])].sort();
  return [
    ...comparators.flatMap((one) => one.compare(before, after)).map((found) => here(found)),
    ...describeUnclassified(before, after, compared).map((message) => here({ rule: "unclassified", message })),
    ...fields.flatMap((name) =>
      child(name, fieldOf(before, name), fieldOf(after, name) ?? (fieldOf(before, name) && valuesOf(after))),
    ),
    ...child({ each: "item" }, before.items, after.items),
    ...child({ each: "value" }, valuesOf(before), valuesOf(after)),
  ];
}

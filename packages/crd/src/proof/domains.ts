// What a schema's node says about all of its values.
import type { Schema } from "@slipway/kube";
import { listOf } from "../schema/nodes.ts";
import { fitsNode } from "../schema/validate.ts";
import { findText, type TextAnswer } from "./automata.ts";

/** Both ends are included. */
export interface Range {
  min: number;
  max: number;
}

const mostListed = 256;

export function numbersOf(schema: Schema): Range {
  const [min, max] = [Number(schema.minimum ?? -Infinity), Number(schema.maximum ?? Infinity)];
  if (schema.type === "number") return { min, max };
  return {
    min: schema.exclusiveMinimum ? Math.floor(min) + 1 : Math.ceil(min),
    max: schema.exclusiveMaximum ? Math.ceil(max) - 1 : Math.floor(max),
  };
}

export function sizesOf(schema: Schema): Range {
  const suffix = { array: "Items", object: "Properties" }[schema.type ?? ""] ?? "Length";
  return { min: Number(schema[`min${suffix}`] ?? 0), max: Number(schema[`max${suffix}`] ?? Infinity) };
}

/** Every value that may be valid, if there are few. */
export function allValuesOf(schema: Schema): unknown[] | undefined {
  const { min, max } = numbersOf(schema);
  const isFewIntegers = schema.type === "integer" && max - min < mostListed;
  const integers = isFewIntegers
    ? Array.from({ length: Math.max(0, max - min + 1) }, (_, index) => min + index)
    : undefined;
  const listed: unknown[] | undefined =
    listOf(schema.enum).length > 0 ? listOf(schema.enum) : schema.type === "boolean" ? [false, true] : integers;
  return listed?.concat(schema.nullable ? [null] : []).filter((value) => fitsNode(value, schema) !== false);
}

/** A text that fits the node's pattern and lengths, and also these wishes. */
export function findTextOf(schema: Schema, wishes: Partial<Range> & { notMatching?: string } = {}): TextAnswer {
  const { min, max } = sizesOf(schema);
  return findText({
    matching: typeof schema.pattern === "string" ? schema.pattern : "",
    notMatching: wishes.notMatching,
    minLength: Math.max(min, wishes.min ?? 0),
    maxLength: Math.min(max, wishes.max ?? Infinity),
  });
}

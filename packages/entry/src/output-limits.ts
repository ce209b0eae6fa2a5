// One variable holds at most 128 KiB, and a workflow passes outputs on in variables, often all of them as `toJSON(steps)`.
import { isRecord } from "@slipway/core";

const kibibyte = 1024;

/** Up to five steps of a job have findings. */
const limitOf = (name: string): number => (name === "findings" ? 12 : 32) * kibibyte;

const sizeOf = (value: unknown): number => Buffer.byteLength(typeof value === "string" ? value : JSON.stringify(value));

export interface CappedOutput {
  value: unknown;
  /** What was left out, if anything. */
  warning?: string;
}

/** A list or a map keeps the entries that fit, so it is still valid JSON. Breaking findings are kept first. */
export function capOutput(name: string, value: unknown): CappedOutput {
  const limit = limitOf(name);
  if (value === undefined || sizeOf(value) <= limit) return { value };
  const over = `The output \`${name}\` is over its limit of ${limit / kibibyte} KiB`;
  if (!Array.isArray(value) && !isRecord(value)) return { value: "", warning: `${over}, so it is empty.` };

  const entries = Object.entries(value as object);
  const isBreaking = ([, item]: [string, unknown]): boolean => isRecord(item) && item.severity === "breaking";
  let room = limit - 2;
  const kept = new Set<[string, unknown]>();
  for (const entry of entries.toSorted((a, b) => Number(isBreaking(b)) - Number(isBreaking(a)))) {
    // As a pair, it is a little longer than it is in a list or a map.
    const size = sizeOf(entry) + 1;
    if (size > room) continue;
    room -= size;
    kept.add(entry);
  }
  const inOrder = entries.filter((entry) => kept.has(entry));
  return {
    value: Array.isArray(value) ? inOrder.map(([, item]): unknown => item) : Object.fromEntries(inOrder),
    warning: `${over}, so it has only ${kept.size} of its ${entries.length} entries.`,
  };
}

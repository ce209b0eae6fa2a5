import type * as z from "zod";
import { UsageError } from "./errors.ts";

/** `undefined` for text that is not JSON. The parser's own message would quote the text, which may be secret. */
export function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function describeIssues({ issues }: z.ZodError): string {
  return issues
    .slice(0, 3)
    .map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "))
    .join("; ");
}

/** Parses a user's JSON file. */
export function parseJson<T>(text: string, schema: z.ZodType<T>, file: string): T {
  const data = jsonOf(text);
  if (data === undefined) throw new UsageError({ message: "The file is not valid JSON.", file });
  const parsed = schema.safeParse(data);
  if (!parsed.success) throw new UsageError({ message: `${describeIssues(parsed.error)}.`, file });
  return parsed.data;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

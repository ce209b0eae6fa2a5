import { resolve } from "node:path";
import { jsonOf, type Problem } from "@slipway/core";
import * as z from "zod";

const diagnosticSchema = z.object({
  severity: z.string(),
  summary: z.string(),
  detail: z.string().optional(),
  address: z.string().optional(),
  range: z.object({ filename: z.string(), start: z.object({ line: z.number() }) }).nullish(),
});

const eventSchema = z.object({
  type: z.string(),
  "@message": z.string(),
  diagnostic: diagnosticSchema.optional(),
  changes: z.object({ add: z.number(), change: z.number(), remove: z.number() }).optional(),
});

export type Event = z.infer<typeof eventSchema>;
export type Diagnostic = z.infer<typeof diagnosticSchema>;
export type Counts = NonNullable<Event["changes"]>;

/** A line of Terraform's `-json` output, if it is one. */
export function parseEvent(line: string): Event | undefined {
  return eventSchema.safeParse(jsonOf(line)).data;
}

/** Leaves out the source snippet, which can show the values of variables. */
export function problemOf({ summary, detail, address, range }: Diagnostic, folder: string): Problem {
  const message = [address, summary, detail].filter(Boolean).join(": ");
  return range ? { message, file: resolve(folder, range.filename), line: range.start.line } : { message };
}

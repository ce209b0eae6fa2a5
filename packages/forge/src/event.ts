import { type Environment, mebibyte, parseJson, readText } from "@slipway/core";
import * as z from "zod";

const side = z.object({ sha: z.string().optional() }).optional();

const eventSchema = z.object({
  before: z.string().nullish(),
  pull_request: z.object({ number: z.number().optional(), base: side, head: side }).nullish(),
  number: z.number().nullish(),
});

export type WorkflowEvent = z.infer<typeof eventSchema>;

/** What started the workflow; empty in a terminal. */
export async function readEvent({ GITHUB_EVENT_PATH: file }: Environment): Promise<WorkflowEvent> {
  return file ? parseJson(await readText(file, 32 * mebibyte), eventSchema, file) : {};
}

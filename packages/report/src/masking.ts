import { type Context, isRecord } from "@slipway/core";
import type { StepRecord } from "./records.ts";

/** The fields of an output that can quote a tool. The others hold names, paths and versions, which later steps need. */
const textFields = /^(message|summary|reason)$/;

const mapValues = (data: object, change: (value: unknown, key: string) => unknown): Record<string, unknown> =>
  Object.fromEntries(Object.entries(data).map(([key, value]) => [key, change(value, key)]));

/** A record as it is shown or stored. */
export function maskRecord(secrets: Context["secrets"], record: StepRecord): StepRecord {
  const { summary, table, markdown, appendix, problems, outputs } = record;
  const mask = (text: string): string => secrets.redact(text);
  const maskFields = (data: unknown, key = ""): unknown => {
    if (typeof data === "string") return textFields.test(key) ? mask(data) : data;
    if (Array.isArray(data)) return data.map((item) => maskFields(item));
    return isRecord(data) ? mapValues(data, maskFields) : data;
  };
  // Terraform's outputs, by example and by name, can hold anything.
  const maskTerraform = (examples: unknown): unknown =>
    mapValues(examples as object, (own) => mapValues(own as object, (value) => secrets.redactData(value)));

  return {
    ...record,
    summary: mask(summary),
    table: table?.map((row) => row.map(mask)),
    markdown: markdown && mask(markdown),
    appendix: appendix && mask(appendix),
    problems: problems?.map(({ message, fix, evidence, ...place }) => ({
      ...place,
      message: mask(message),
      fix: fix && mask(fix),
      evidence: evidence && mask(evidence),
    })),
    outputs: mapValues(outputs, (value, name) => (name === "outputs" ? maskTerraform(value) : maskFields(value))),
  };
}

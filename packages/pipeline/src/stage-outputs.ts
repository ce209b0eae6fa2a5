import type { StepRecord } from "@slipway/report";
import type { StageId, StageOutputs } from "./stages.ts";

/** A stage's outputs, under the keys that its step declares. They are missing if the stage did not give them. */
export function outputsOf<Id extends StageId>(records: StepRecord[], id: Id): Partial<StageOutputs<Id>> {
  const outputs = records.find((record) => record.id === id)?.outputs ?? {};
  const camelCase = (name: string): string => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  const entries = Object.entries(outputs).map(([name, value]) => [camelCase(name), value]);
  return Object.fromEntries(entries) as Partial<StageOutputs<Id>>;
}

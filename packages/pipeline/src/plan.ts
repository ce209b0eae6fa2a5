import { kebabCase } from "@slipway/core";
import { decide, type Decisions, type Request, settingsFor, type StageSettings } from "./decisions.ts";
import { type Stage, wiresOf } from "./stage-table.ts";
import { type StageId, stages } from "./stages.ts";

export interface Plan extends Pick<Request, "parts" | "skip" | "isOtherLabel" | "note"> {
  decisions: Decisions;
  settings: StageSettings;
  /** The stages that run, in the table's order. Their `after` names only stages that run. */
  stages: Stage<StageId>[];
}

/** The outputs of each stage that has run, under the names that users see. */
export type OutputsByStage = ReadonlyMap<string, Record<string, unknown>>;

export function makePlan(request: Request): Plan {
  const decisions = decide(request);
  const planned = stages.filter((stage) => !request.skip && stage.runsIf(decisions));
  const waitsOf = ({ after }: Stage<StageId>): StageId[] =>
    stages
      .filter(({ id }) => after.includes(id))
      .flatMap((stage) => (planned.includes(stage) ? stage.id : waitsOf(stage)));
  return {
    parts: request.parts,
    skip: request.skip,
    isOtherLabel: request.isOtherLabel,
    note: request.note,
    decisions,
    settings: settingsFor(
      request,
      decisions,
      planned.map(({ id }) => id),
    ),
    stages: planned.map((stage, index) => ({
      ...stage,
      after: request.parallel
        ? [...new Set(waitsOf(stage))]
        : planned
            .slice(0, index)
            .slice(-1)
            .map(({ id }) => id),
    })),
  };
}

const withKebabKeys = (values: object): Record<string, unknown> =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [kebabCase(key), value]));

/** Stands in for the outputs while no stage has run. */
export function placeholdersOf({ stages, decisions }: Plan): OutputsByStage {
  return new Map(stages.map((stage) => [stage.id, withKebabKeys(stage.placeholders?.(decisions) ?? {})]));
}

/** What the table sets for a stage, by the inputs' names. An output of a stage that does not run sets nothing. */
export function stageSettings(plan: Plan, stage: Stage, outputs: OutputsByStage): Record<string, unknown> {
  const all = new Map(outputs).set("plan", withKebabKeys(plan.settings));
  return Object.fromEntries(
    Object.entries(stage.settings).map(([key, value]) => [
      kebabCase(key),
      typeof value === "object"
        ? wiresOf(value)
            .map(({ from, output }) => all.get(from)?.[kebabCase(output)])
            .find((one) => one !== undefined)
        : value,
    ]),
  );
}

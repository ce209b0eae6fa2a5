// The types behind stages.ts. They let the compiler check each stage's step, inputs, outputs and earlier stages.
import type { Output, Step } from "@slipway/core";
import { singleSteps } from "@slipway/steps";
import type { Decisions, StageSettings } from "./decisions.ts";

const stageSteps = { ...singleSteps, "target-check": () => import("./target-check.ts") };

type StepName = keyof typeof stageSteps;
type Declaration<Name extends StepName> = Awaited<ReturnType<(typeof stageSteps)[Name]>>["default"];
type InputKey<Name extends StepName> = keyof Declaration<Name>["inputs"] & string;
type OutputKey<Name extends StepName> = keyof Declaration<Name>["outputs"] & string;

/** The values of a step's outputs. */
export type OutputValues<Name extends StepName> = {
  [Key in OutputKey<Name>]: Declaration<Name>["outputs"][Key] extends Output<infer T> ? T : never;
};

/** The step of each stage, by the stage's id. */
type StepsById = Record<string, StepName>;

/** An output of an earlier stage, or one of the settings that the plan decides. */
type Wire<Earlier extends StepsById> =
  | { from: "plan"; output: keyof StageSettings }
  | { [Id in keyof Earlier]: { from: Id; output: OutputKey<Earlier[Id]> } }[keyof Earlier];

/** An input's value: fixed, an output, or the output of whichever of several stages runs. */
type Value<W> = string | boolean | W | readonly W[];

export function wiresOf<W extends object>(value: Value<W>): readonly W[] {
  return typeof value === "object" ? ([value].flat() as W[]) : [];
}

export interface Stage<Id extends string = string> {
  id: Id;
  /** What it does and when, for the docs. */
  description: string;
  step: StepName;
  runsIf(decisions: Decisions): boolean;
  /** The stages to wait for. If one of them does not run, this stage waits for what that one would wait for. */
  after: readonly Id[];
  /** Inputs that the table sets. They outrank the user's settings. */
  settings: Record<string, Value<{ from: Id | "plan"; output: string }>>;
  /** Inputs that name files which an earlier stage writes, so that they cannot be checked at the start. */
  writtenEarlier: readonly string[];
  /** Stand-ins for this stage's outputs, with which later stages are checked at the start. */
  placeholders?(decisions: Decisions): Record<string, string | undefined>;
  /** A workflow gives this stage none of the secrets that its step can take. */
  withoutSecrets?: boolean;
  /** A workflow must install Terraform or OpenTofu for this stage. */
  usesTerraform?: boolean;
  /** A workflow must install Go for this stage. */
  usesGo?: boolean;
  /** After this stage, a workflow checks out the commit in its output `commit`. */
  choosesCommit?: boolean;
}

interface Row<Earlier extends StepsById, Name extends StepName> extends Pick<
  Stage,
  "description" | "runsIf" | "withoutSecrets" | "usesTerraform" | "usesGo" | "choosesCommit"
> {
  step: Name;
  after: (keyof Earlier & string)[];
  settings?: Partial<Record<InputKey<Name>, Value<Wire<Earlier>>>>;
  writtenEarlier?: InputKey<Name>[];
  placeholders?(decisions: Decisions): Partial<Record<OutputKey<Name>, string>>;
}

export class StageTable<Steps extends StepsById> {
  /** Never set: it carries the types. */
  declare readonly steps: Steps;
  readonly stages: readonly Stage<keyof Steps & string>[];

  constructor(stages: readonly Stage[] = []) {
    this.stages = stages;
  }

  /** A stage can name only the stages above it, so the table's own order is always a valid one. */
  add<Id extends string, Name extends StepName>(
    id: Id extends keyof Steps | "plan" ? never : Id,
    row: Row<Steps, Name>,
  ): StageTable<Steps & Record<Id, Name>> {
    const stage = { settings: {}, writtenEarlier: [], ...row, id } as Stage;
    // A stage also waits for each stage whose output it reads.
    const read = Object.values(stage.settings)
      .flatMap(wiresOf)
      .flatMap(({ from }) => (from === "plan" ? [] : from));
    return new StageTable([...this.stages, { ...stage, after: [...new Set([...stage.after, ...read])] }]);
  }
}

export async function loadStageStep({ step }: Pick<Stage, "step">): Promise<Step> {
  return (await stageSteps[step]()).default;
}

import { kebabCase, type Step } from "@slipway/core";
import { alignColumns } from "@slipway/report";
import { loadSteps } from "./catalog.ts";
import { describeInput, inputsOf } from "./step-inputs.ts";

export async function renderOverview(): Promise<string> {
  const steps = [...(await loadSteps())].map(([name, step]) => [`  ${name}`, step.description]);
  return `Slipway ships a Kubernetes operator and its Terraform provider.

Usage: slipway STEP [--INPUT VALUE]... [--json]

Steps:
${alignColumns(steps)}

An input comes from a flag, a SLIPWAY_UPPER_SNAKE variable or slipway.yaml, in that order.
Run slipway STEP --help to list a step's inputs.

Exit status: 0 done; 1 the step failed or a check found something; 2 bad input, and nothing was changed.`;
}

export function renderStepHelp(name: string, step: Step): string {
  const flags = [...inputsOf(step)].map(([flag, input]) => {
    const plain = input.shape === "boolean" ? `--${input.default === "true" ? "[no-]" : ""}${flag}` : `--${flag} VALUE`;
    const spellings = { value: `--${flag}-file PATH`, content: `--${flag} PATH`, none: plain };
    return `  ${spellings[input.secret ?? "none"]}\n      ${describeInput(input)}`;
  });
  const outputs = Object.entries(step.outputs).map(([key, { description }]) => [`  ${kebabCase(key)}`, description]);
  return `${step.description}

Usage: slipway ${name} [FLAG]...

Flags:
${flags.join("\n")}
  --json
      Print the outputs as one JSON object on standard output.

Outputs:
${alignColumns(outputs)}`.replaceAll("`", "");
}

import { count, defineStep, output } from "@slipway/core";
import { type ExampleResult, findExamples, findTerraform, type Outcome, runExample } from "@slipway/terraform";
import { dryRun } from "../inputs/run.ts";
import { examples, mode, terraform, terraformEnv, varFiles } from "../inputs/terraform.ts";

export default defineStep({
  description: "Plan, apply or destroy the Terraform examples.",
  inputs: { examples, mode, terraform, terraformEnv, varFiles, dryRun },
  outputs: {
    results: output.json<ExampleResult[]>("Each example's `example`, `status`, `add`, `change` and `remove`."),
    outputs: output.json<Record<string, Record<string, unknown>>>(
      "Each example's outputs that are not sensitive, by its folder.",
    ),
  },
  needs: {
    program: (inputs, context) => findTerraform(context, inputs.terraform),
    folders: (inputs) => findExamples(inputs.examples),
  },
  async run(inputs, context, { program, folders }) {
    const settings = {
      program,
      mode: inputs.dryRun ? "plan" : inputs.mode,
      env: inputs.terraformEnv,
      varFiles: inputs.varFiles,
    } as const;
    const outcomes: Outcome[] = [];
    for (const folder of folders) outcomes.push(await runExample(context, folder, settings));

    const results = outcomes.map(({ result }) => result);
    const failed = results.filter(({ status }) => status === "failed").length;
    return {
      summary: `${settings.mode}: ${failed > 0 ? `${failed} of ` : ""}${count(results.length, "example")} ${failed > 0 ? "failed" : "done"}`,
      outputs: {
        results,
        outputs: Object.fromEntries(outcomes.map(({ result, outputs }) => [result.example, outputs])),
      },
      table: [
        ["Example", "Result", "Add", "Change", "Destroy"],
        ...results.map((one) => [one.example, one.status, one.add, one.change, one.remove].map(String)),
      ],
      problems: outcomes.flatMap(({ problems }) => problems),
    };
  },
});

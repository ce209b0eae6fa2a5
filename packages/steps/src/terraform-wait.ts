import { count, defineStep, output } from "@slipway/core";
import { waitForRunning } from "@slipway/terraform";
import { waitTimeout } from "./inputs/terraform.ts";

export default defineStep({
  description:
    "After a cancel, wait until each Terraform of this job has saved its state. Use it with `if: always()`, after the steps that run Terraform.",
  inputs: { waitTimeout },
  outputs: { waited: output.boolean("Whether a Terraform was still running.") },
  needs: {},
  async run(inputs, context) {
    const { found, left } = await waitForRunning(context, inputs.waitTimeout);
    const outputs = { waited: found > 0 };
    if (left === 0)
      return {
        summary: found > 0 ? `Waited for ${count(found, "run")} of Terraform` : "No Terraform is running",
        outputs,
      };
    const message = `Terraform is still running after ${inputs.waitTimeout / 1000} s, and may be killed when the job ends.`;
    const fix =
      "Before the next run, compare the state with the real resources. If the state is locked, run terraform force-unlock.";
    return { summary: message, outputs, problems: [{ message, fix }] };
  },
});

import {
  type Context,
  count,
  defineStep,
  gather,
  type Inputs,
  kebabCase,
  lenient,
  listed,
  lookUp,
  type Output,
  output,
  resolveInput,
  UsageError,
} from "@slipway/core";
import { api, builder, goCache, providerDirectory } from "@slipway/steps/inputs";
import { checkStateAhead } from "./check-state.ts";
import { settingDescriptions } from "./decisions.ts";
import { findGoVersion, keepsGoCaches } from "./go-setup.ts";
import { planInputs, stageInputs } from "./inputs.ts";
import { makePlan, type Plan } from "./plan.ts";
import { readRequest } from "./read-request.ts";
import { loadStageStep, type Stage } from "./stage-table.ts";
import { stages } from "./stages.ts";

const publicInputs = Object.entries(stageInputs).filter(([, { secret }]) => !secret);

/** A wrong value counts only if a planned stage reads it: a fork's runner lacks the files that only a deploy needs. */
const passedOn: Inputs = Object.fromEntries(publicInputs.map(([key, input]) => [key, lenient(input)]));
const own = {
  ...planInputs,
  goCache,
  builder: lenient(builder),
  providerDirectory: lenient(providerDirectory),
  api: lenient(api),
};
const inputs: typeof own = { ...own, ...passedOn };

const outputs: Record<string, Output<unknown>> = {
  ...Object.fromEntries(
    stages.map(({ id, description }) => [
      id,
      output.string(`\`true\` if this stage runs, or else \`false\`. ${description}`),
    ]),
  ),
  usesTerraform: output.string("`true` if a stage that runs needs Terraform or OpenTofu, or else `false`."),
  usesGo: output.string("`true` if a stage that runs needs Go, or else `false`."),
  goVersion: output.string("The newest Go that one of the project's modules asks for, for actions/setup-go."),
  goCache: output.string("`true` if the workflow should restore and save Go's caches, or else `false`."),
  deploys: output.string("`true` if stages run and may use secrets, or else `false`."),
  checksOnly: output.string("`true` if stages run, but only those that need no secrets, or else `false`."),
  upgradeTest: output.string(
    "`true` if a pull request has an operator and changes something that is shipped, or else `false`.",
  ),
  otherLabel: output.string("`true` if only an unrelated label has started the run, or else `false`."),
  note: output.string("`note` for `report`: why a pull request is not deployed, if that is so."),
  stages: output.json("The stages that run, in order: the `id` and `step` of each, and in `after` what it waits for."),
  ...Object.fromEntries(Object.entries(settingDescriptions).map(([key, text]) => [key, output.string(text)])),
};

export default defineStep({
  description: "Say which stages `pipeline` would run with these inputs, and with which settings. It changes nothing.",
  inputs,
  outputs,
  needs: {
    async plan(inputs, context) {
      // Gitea 1.27 with an older runner turns every checkbox of a called workflow off.
      if (inputs.parts.length === 0)
        throw new UsageError({
          message: "No part is selected, so nothing would be shipped.",
          fix: "Select at least one of the `parts`.",
        });
      const plan = makePlan(await readRequest(inputs, context));
      // A workflow without the steps for a promotion would skip the build, and deploy the manifests' own image.
      if (plan.decisions.promotes && context.env.GITHUB_ACTIONS && lookUp("promote-from", context.sources)?.file)
        throw new UsageError({
          message:
            "`promote-from` is set in the settings file, but this workflow may not have the steps for a promotion.",
          fix: "Run `slipway init --update`. In a workflow of your own, set `promote-from` in the `with:` of this step.",
        });
      await gather(plan.stages.map((stage) => checkGivenValues(context, stage)));
      await checkStateAhead(context, plan);
      return plan;
    },
  },
  async run(inputs, { directory, env }, { plan }) {
    const planned = new Map(plan.stages.map((stage) => [stage.id, stage]));
    const runs = plan.stages.length > 0;
    const usesGo = plan.stages.some(
      ({ usesGo, step }) => usesGo ?? (step === "image-publish" && inputs.builder === "ko"),
    );
    const goFolders = [directory, inputs.providerDirectory ?? [], inputs.api ?? []].flat();
    const testsUpgrade = !plan.skip && plan.decisions.isPullRequest && plan.decisions.has.operator;
    const goVersion = usesGo || (testsUpgrade && inputs.builder === "ko") ? await findGoVersion(goFolders, env) : "";
    const goCache = inputs.goCache === "auto" ? !(await keepsGoCaches(env)) : inputs.goCache;
    return {
      summary: summarise(plan),
      outputs: {
        ...Object.fromEntries(stages.map(({ id }) => [id, String(planned.has(id))])),
        usesTerraform: String(plan.stages.some(({ usesTerraform }) => usesTerraform)),
        usesGo: String(usesGo && goVersion !== ""),
        goVersion,
        goCache: String(usesGo && goVersion !== "" && goCache),
        upgradeTest: String(testsUpgrade),
        deploys: String(runs && plan.decisions.deploys),
        checksOnly: String(runs && !plan.decisions.deploys),
        otherLabel: String(plan.isOtherLabel ?? false),
        note: plan.note ?? "",
        stages: plan.stages.map(({ id, step, after }) => ({ id, step, after })),
        ...plan.settings,
      },
      table: [
        ["Stage", "Runs", "Waits for"],
        ...stages.map(({ id }) => [id, planned.has(id) ? "yes" : "no", planned.get(id)?.after.join(", ") ?? ""]),
      ],
    };
  },
});

/** Finds a mistake such as `rollout-timeout: soon` before the first stage of a workflow writes anything. */
async function checkGivenValues(context: Context, stage: Stage): Promise<void> {
  const step = await loadStageStep(stage);
  const read = Object.entries(step.inputs).filter(
    ([key]) => key in passedOn && !stage.writtenEarlier.includes(key) && lookUp(kebabCase(key), context.sources),
  );
  await gather(read.map(([key, input]) => resolveInput(kebabCase(key), input, context.sources, context)));
}

function summarise({ stages, parts, decisions, skip }: Plan): string {
  if (stages.length === 0) return `No stage will run${skip ? `, because ${skip}` : ""}`;
  const verb = decisions.publishes ? "release" : decisions.deploys ? "deploy" : "check";
  return `${count(stages.length, "stage")} will run${decisions.dryRun ? " as a dry run" : ""}, to ${verb} ${listed(parts)}`;
}

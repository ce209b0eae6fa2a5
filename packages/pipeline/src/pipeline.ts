import { count, defineStep, gather, listed, output, UsageError } from "@slipway/core";
import { headline, nameOf, type StepRecord } from "@slipway/report";
import { type NotRun, notRunOutput, rowOfNotRun } from "@slipway/steps";
import { runWithOwnArtifacts } from "./own-artifacts.ts";
import { prepareCheck } from "./prepare-check.ts";
import { runStages } from "./schedule.ts";
import { intentOf, partsHint, shippingInputs } from "./shipping-inputs.ts";
import { isRelease, planStages } from "./stages.ts";
import { checkStage } from "./substeps.ts";
import { targetChecks } from "./target-checks.ts";

export default defineStep({
  description: "Ship the selected parts: every step in the right order, with the image and the provider side by side.",
  inputs: shippingInputs,
  outputs: {
    imageRef: output.string("The image as `repository:tag@digest`."),
    digest: output.string("The image's digest."),
    reused: output.boolean("Whether the registry had the image already."),
    version: output.string("The provider's version."),
    artifacts: output.string("The folder that holds the provider's zips."),
    published: output.boolean("Whether this run published the version."),
    keyId: output.string("The id of the key that the version is signed with."),
    objects: output.json<unknown[]>("The CRDs and the operator's objects, as `operator-deploy` gives them."),
    findings: output.json<unknown[]>("The findings about the CRDs and the provider."),
    results: output.json<unknown[]>("Each example's result, from the last run of Terraform."),
    outputs: output.json<object>("Each example's outputs that are not sensitive."),
    notRun: notRunOutput,
    steps: output.json<Pick<StepRecord, "id" | "step" | "status" | "seconds" | "summary">[]>(
      "Each step's `id`, `step`, `status`, `seconds` and `summary`.",
    ),
  },
  needs: {
    async plan(inputs, context) {
      const intent = intentOf(inputs, context);
      if (intent.mode === "destroy")
        throw new UsageError("mode: A pipeline does not destroy. Use terraform-apply for that.");
      const stages = planStages(intent);
      const checks = targetChecks(intent.parts, isRelease(intent)).map(([name, check]) =>
        prepareCheck(context, name, check, intent),
      );
      await gather<unknown>([...stages.map((stage) => checkStage(context, stage)), ...checks]).catch(
        (error: unknown) => {
          throw error instanceof UsageError ? new UsageError([...error.problems, ...partsHint(context)]) : error;
        },
      );
      return { stages, checks: await Promise.all(checks) };
    },
  },
  async run(inputs, context, { plan }) {
    for (const { summary } of await gather(plan.checks.map((check) => check()))) context.log.info(summary);
    const [address, [folder]] = [inputs.provider, inputs.artifacts];
    const handover = address &&
      folder &&
      inputs.parts.includes("provider") && { address, folder, dryRun: inputs.dryRun };
    const { records, artifacts } = handover
      ? await runWithOwnArtifacts(context, plan.stages, handover)
      : { records: await runStages(context, plan.stages), artifacts: "" };

    if (
      context.planned.files.some((file) => file.endsWith(".go")) &&
      inputs.parts.some((part) => /^(operator|provider)$/.test(part))
    )
      context.log.warn(
        "The generated Go code is out of date. A real run builds with the new code, but this dry run has used the old.",
      );

    const given = (name: string): unknown[] =>
      records.flatMap(({ outputs }) => (name in outputs ? [outputs[name]] : []));
    const last = <T>(name: string, otherwise: T): T => (given(name).at(-1) as T | undefined) ?? otherwise;
    const problems = records.flatMap((record) =>
      (record.problems ?? []).map((problem) => ({ ...problem, message: `${nameOf(record)}: ${problem.message}` })),
    );
    if (context.signal.aborted && problems.length === 0) problems.push({ message: "The pipeline was cancelled." });
    const findings = records
      .filter(({ step }) => step.endsWith("-check"))
      .flatMap(({ outputs }) => outputs.findings ?? []);
    // The first run of Terraform is the one on the fresh build, which validates them.
    const [notRun = []] = given("not-run") as NotRun[][];
    return {
      summary:
        headline(problems) ||
        `${inputs.dryRun ? "Dry run of" : "Shipped"} ${listed(inputs.parts)} in ${count(records.length, "step")}`,
      outputs: {
        imageRef: last("image-ref", ""),
        digest: last("digest", ""),
        reused: last("reused", false),
        version: last("version", ""),
        artifacts,
        published: last("published", false),
        keyId: last("key-id", ""),
        objects: given("objects").flat(),
        findings,
        results: last("results", []),
        outputs: last("outputs", {}),
        notRun,
        steps: records.map(({ id, step, status, seconds, summary }) => ({ id, step, status, seconds, summary })),
      },
      table: [
        ["Step", "Result", "Time", "Summary"],
        ...records.map((one) => [
          nameOf(one),
          one.status,
          one.status === "skipped" ? "" : `${one.seconds.toFixed(1)} s`,
          // Masked first, as a secret that is cut is no longer found.
          context.secrets.redact(one.summary).slice(0, 120),
        ]),
        ...notRun.map(rowOfNotRun),
      ],
      problems,
    };
  },
});

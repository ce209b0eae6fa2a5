import { count, defineStep, type Finding, output, type Problem, problemsOf, UsageError } from "@slipway/core";
import {
  checkStage,
  intentOf,
  isRelease,
  partsHint,
  planStages,
  prepareCheck,
  shippingInputs,
  targetChecks,
} from "@slipway/pipeline";

export default defineStep({
  description: "Check the tools, settings and credentials that a release needs, and change nothing.",
  terminalOnly: true,
  inputs: shippingInputs,
  outputs: {
    findings: output.json<Finding[]>(
      "One for each check: `info` if it passed, `breaking` with the cause and the fix if not.",
    ),
  },
  needs: {},
  async run(inputs, context) {
    const intent = { ...intentOf(inputs, context), dryRun: false };
    if (intent.parts.includes("provider")) intent.version ??= "0.0.0";
    const ofSteps = [...Map.groupBy(planStages(intent), ({ step }) => step)].map(([name, stages]) =>
      outcomeOf(name, async () => {
        for (const stage of stages) await checkStage(context, stage);
        return "Its tools and settings are in order";
      }),
    );
    const ofTargets = targetChecks(intent.parts, isRelease(intent)).map(([name, check]) =>
      outcomeOf(name, async () => (await (await prepareCheck(context, name, check, intent))()).summary),
    );
    const outcomes = await Promise.all([...ofSteps, ...ofTargets]);

    const failed = outcomes.filter(({ problems }) => problems.length > 0);
    const findings = outcomes.flatMap(({ name, summary, problems }): Finding[] => {
      const finding = { rule: name.replace(" ", "-"), subject: name, path: "" };
      if (problems.length === 0) return [{ ...finding, severity: "info", message: summary }];
      return problems.map(({ message, fix, file = "" }) => ({
        ...finding,
        severity: "breaking",
        path: file,
        message: `${message} ${fix ?? ""}`.trim(),
      }));
    });
    return {
      summary:
        failed.length > 0
          ? `${failed.length} of ${count(outcomes.length, "check")} failed`
          : `All ${outcomes.length} checks passed`,
      outputs: { findings },
      table: [
        ["Check", "Result", ""],
        ...outcomes.map(({ name, summary, problems }) =>
          problems.length > 0 ? [name, "failed", context.secrets.redact(summary).slice(0, 100)] : [name, "ok", summary],
        ),
      ],
      problems: [
        ...new Map(failed.flatMap(({ problems }) => problems).map((problem) => [problem.message, problem])).values(),
        ...(failed.some(({ isBadInput }) => isBadInput) ? partsHint(context) : []),
      ],
    };
  },
});

async function outcomeOf(
  name: string,
  check: () => Promise<string>,
): Promise<{ name: string; summary: string; problems: Problem[]; isBadInput?: boolean }> {
  try {
    return { name, summary: await check(), problems: [] };
  } catch (error) {
    const problems = problemsOf(error).map((problem) => ({
      ...problem,
      fix: problem.fix ?? "Correct that setting, or grant the account the right that it lacks.",
    }));
    return {
      name,
      summary: problems[0]?.message ?? "",
      problems,
      isBadInput: error instanceof UsageError,
    };
  }
}

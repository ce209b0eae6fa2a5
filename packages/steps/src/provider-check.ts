import {
  count,
  defineStep,
  type Finding,
  findingsTable,
  gather,
  isBreaking,
  optional,
  output,
  type Problem,
  UsageError,
} from "@slipway/core";
import { beginCheck, formatAddress, readRelease } from "@slipway/provider";
import {
  allows,
  bumped,
  chooseBaseline,
  compareSchemas,
  type Example,
  findTerraform,
  freshBuild,
  proveUpgrade as prove,
  publishedVersions,
  readExamples,
  readSchema,
  requireDeclared,
  requireProvider,
  type SemverBump,
  smallestBump,
  unpaid,
} from "@slipway/terraform";
import { artifacts, firstRelease, provider, version, zipHashes } from "./inputs/provider.ts";
import { dryRun } from "./inputs/run.ts";
import {
  allowProvider,
  baselineVersion,
  examples,
  examplesAtOnce,
  proveUpgrade,
  terraform,
  terraformEnv,
  varFiles,
  variables,
} from "./inputs/terraform.ts";
import { openRegistry } from "./provider/registry-access.ts";

export default defineStep({
  description:
    "Compare the fresh build's schema with the last published one, and fail a version that bumps too little.",
  inputs: {
    provider,
    version: optional(version),
    artifacts,
    zipHashes,
    baselineVersion,
    firstRelease,
    allowProvider,
    proveUpgrade,
    examples: optional(examples),
    terraform,
    terraformEnv,
    variables,
    varFiles,
    examplesAtOnce,
    dryRun,
  },
  outputs: {
    breaking: output.boolean("Whether any change is breaking, allowed or not."),
    findings: output.json<Finding[]>("Each change: `rule`, `severity`, `subject`, `path` and `message`."),
    bump: output.string("The smallest right bump: `major`, `minor` or `patch`, and `none` for a first release."),
    baselineVersion: output.string("The version that was compared with; empty for a first release."),
  },
  needs: {
    tool: (inputs, context) => findTerraform(context, inputs.terraform, inputs.terraformEnv),
    async examples(inputs, context): Promise<Example[]> {
      if (!inputs.proveUpgrade) return [];
      if (!inputs.examples) throw new UsageError("examples is not set, and prove-upgrade needs it.");
      const { dialect } = await findTerraform(context, inputs.terraform, {});
      const examples = await readExamples(context.directory, inputs.examples, dialect);
      if (examples.length === 0)
        throw new UsageError({
          message: "prove-upgrade needs an example to apply, but all are fragments for the docs.",
          fix: "Add a whole configuration, such as examples/complete, or turn prove-upgrade off.",
        });
      requireProvider(examples, formatAddress(inputs.provider), dialect);
      requireDeclared(examples, { values: inputs.variables, files: [] });
      return examples;
    },
  },
  async run(inputs, context, { tool, examples }) {
    const release = await readRelease(inputs.artifacts, { address: inputs.provider, version: inputs.version });
    const fresh = freshBuild(release, tool);
    await beginCheck(context, release, "provider-check", inputs.zipHashes);
    const { address, version } = fresh;
    const lastPublished = async (): Promise<string | undefined> => {
      const listed = await publishedVersions(
        context,
        openRegistry(inputs, context, inputs.provider),
        inputs.firstRelease,
      );
      return chooseBaseline(
        listed.map((one) => one.version),
        version,
      );
    };
    const baseline = inputs.baselineVersion ?? (await lastPublished());
    const ofFresh = readSchema(context, tool, fresh);
    if (baseline === undefined) {
      // It shows that the build starts.
      await ofFresh;
      return {
        summary: `${version} is the first release of ${address}`,
        outputs: { breaking: false, findings: [], bump: "none", baselineVersion: "" },
      };
    }

    const published = { address, version: baseline, isForced: true };
    const ofPublished = readSchema(context, tool, published);
    await gather([ofFresh, ofPublished]);
    const schema = await ofFresh;
    const changes = compareSchemas(await ofPublished, schema);
    const settings = {
      tool,
      variables: { values: inputs.variables, files: inputs.varFiles },
      atOnce: inputs.examplesAtOnce,
      freshSchema: () => Promise.resolve({ address, version, schema }),
    };
    const isProving = inputs.proveUpgrade && !inputs.dryRun;
    if (isProving) await beginCheck(context, release, "provider-check (prove-upgrade)", inputs.zipHashes);
    const proof = isProving ? await prove(context, examples, published, fresh, settings) : undefined;

    const findings = [...changes, ...(proof?.findings ?? [])];
    const bump = smallestBump([...changes, ...findings.filter(isBreaking)], baseline);
    const isRefused = (finding: Finding): boolean =>
      !inputs.allowProvider.some((allowance) => allows(allowance, finding));
    for (const allowance of inputs.allowProvider.filter((one) => !/^(all|true|false)$/.test(one)))
      if (!findings.some((finding) => allows(allowance, finding)))
        context.log.warn(`allow-provider: ${allowance} matches no change.`);
    const upgrade = proof ? `; the upgrade is proven on ${count(proof.proven, "example")}` : "";
    return {
      summary: `From ${baseline} to ${version}: ${count(changes.length, "change")}, ${changes.filter(isBreaking).length} breaking; the smallest right bump is ${bump}${upgrade}`,
      outputs: { breaking: findings.some(isBreaking), findings, bump, baselineVersion: baseline },
      table: findingsTable(findings),
      problems: [
        ...tooSmall(unpaid(changes.filter(isRefused), baseline, version), baseline, version),
        ...(proof?.findings ?? [])
          .filter(isBreaking)
          .filter(isRefused)
          .map(({ subject, message }) => ({
            message: `${subject}: ${message}`,
            fix: "Keep existing resources as they are, or accept this with allow-provider: upgrade-changes.",
          })),
        ...(proof?.problems ?? []),
      ],
    };
  },
});

function tooSmall(findings: Finding[], baseline: string, version: string): Problem[] {
  if (findings.length === 0) return [];
  const needed: SemverBump = smallestBump(findings, baseline);
  const worst = findings.some(isBreaking) ? findings.filter(isBreaking) : findings;
  return [
    {
      message: `${version} is too small a step from ${baseline}: these changes need a ${needed} bump.`,
      evidence: worst.map(({ subject, message }) => `${subject}: ${message}`).join("\n"),
      fix: `Release ${bumped(baseline, needed)}, or accept a change with allow-provider.`,
    },
  ];
}

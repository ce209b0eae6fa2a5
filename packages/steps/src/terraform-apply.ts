import { type Context, defineStep, gather, optional, output, UsageError, type Values } from "@slipway/core";
import { beginCheck, formatAddress, readRelease } from "@slipway/provider";
import {
  type Backend,
  backendOf,
  doomedStates,
  type Example,
  type ExampleFolders,
  type ExampleResult,
  findTerraform,
  freshBuild,
  type FreshSchema,
  type Installation,
  modes,
  type OtherFolder,
  readBackendConfig,
  readSchema,
  requireAccepted,
  requireDeclared,
  requireExamples,
  requireProvider,
  runExamples,
  sharedStates,
  type Tool,
  validateFolders,
  type Validation,
} from "@slipway/terraform";
import { resultOfExamples } from "./examples/example-results.ts";
import { notRunOutput } from "./examples/folders-not-run.ts";
import { artifacts, provider, version, zipHashes } from "./inputs/provider.ts";
import { dryRun } from "./inputs/run.ts";
import {
  allowLocalState,
  backendConfig,
  examples,
  examplesAtOnce,
  installFrom,
  mode,
  terraform,
  terraformEnv,
  varFiles,
  variables,
  workspace,
} from "./inputs/terraform.ts";

const inputs = {
  examples,
  mode,
  provider: optional(provider),
  installFrom,
  version: optional(version),
  artifacts,
  zipHashes,
  terraform,
  terraformEnv,
  variables,
  varFiles,
  backendConfig,
  workspace,
  allowLocalState,
  examplesAtOnce,
  dryRun,
};

type Inputs = Values<typeof inputs>;

export default defineStep({
  description: "Plan, apply, test or destroy the Terraform examples, with the published provider or the fresh build.",
  inputs,
  outputs: {
    results: output.json<ExampleResult[]>(
      "Each example's `example` and `status`, its plan's `add`, `change`, `remove` and any `import`, the provider's `version`, and the path of any local `state`.",
    ),
    outputs: output.json<Record<string, Record<string, unknown>>>(
      "Each example's outputs that are not sensitive, by its folder.",
    ),
    notRun: notRunOutput,
  },
  needs: {
    tool: (inputs, context) => findTerraform(context, inputs.terraform, inputs.terraformEnv),
    async examples(inputs, context) {
      // A missing program is reported by the need above, and should not hide what is wrong with the examples.
      const tool = await findTerraform(context, inputs.terraform, {}).catch(() => undefined);
      await checkedExamples(inputs, context, tool?.dialect ?? "terraform");
    },
    provider(inputs) {
      if (!inputs.provider && isPinned(inputs))
        throw new UsageError(
          `provider is not set, and ${inputs.version ? "version" : "install-from artifacts"} needs it.`,
        );
    },
  },
  async run(inputs, context, { tool }) {
    // Read again, as version-bump may have run since.
    const { examples, others, backends } = await checkedExamples(inputs, context, tool.dialect);
    const installation = await installationOf(inputs, context, tool);
    if (installation && !installation.isForced) requireAccepted(examples, installation);

    const { mode, dryRun } = inputs;
    // Before the examples, so that an error here cannot lose the report of an apply.
    const validations =
      installation?.build && mode !== "destroy"
        ? await validateFolders(context, tool, installation, others)
        : new Map<OtherFolder, Validation>();
    for (const [{ name }, { gaps }] of validations)
      for (const gap of new Set(gaps)) context.log.warn(`${name} is not fully validated: ${gap}.`);

    const preview = modes.plan(...(mode === "destroy" ? ["-destroy"] : []));
    let fresh: Promise<FreshSchema | undefined> | undefined;
    const outcomes = await runExamples(context, examples, {
      tool,
      procedure: dryRun || mode === "plan" ? preview : modes[mode],
      variables: { values: inputs.variables, files: inputs.varFiles },
      address: inputs.provider && formatAddress(inputs.provider),
      installation,
      backends,
      atOnce: inputs.examplesAtOnce,
      // It only adds to an error's message, so a build that is missing or broken is no second error.
      freshSchema: () => (fresh ??= readFreshSchema(inputs, context, tool).catch(() => undefined)),
    });
    return resultOfExamples(
      dryRun ? `Dry run: ${mode}` : mode,
      outcomes,
      { others, validations },
      context.signal.aborted,
    );
  },
});

const isPinned = (inputs: Inputs): boolean => inputs.installFrom === "artifacts" || inputs.version !== undefined;

async function checkedExamples(
  inputs: Inputs,
  context: Context,
  dialect: Tool["dialect"],
): Promise<ExampleFolders & { backends?: Map<Example, Backend> }> {
  const { examples, others } = await requireExamples(context.directory, inputs.examples, dialect);
  if (examples.length === 0) return { examples, others };
  const backends = backendsOf(inputs, context, examples);
  const checks = [
    () => {
      if (inputs.provider && isPinned(inputs)) requireProvider(examples, formatAddress(inputs.provider), dialect);
    },
    () => {
      requireDeclared(examples, { values: inputs.variables, files: [] });
    },
  ];
  await gather<unknown>([backends, ...checks.map((check) => Promise.resolve().then(check))]);
  return { examples, others, backends: await backends };
}

/** None in a test, which ignores them. */
async function backendsOf(
  inputs: Inputs,
  context: Context,
  examples: Example[],
): Promise<Map<Example, Backend> | undefined> {
  if (inputs.mode === "test") return undefined;
  const settings = await readBackendConfig(context, inputs.backendConfig);
  const workspace = inputs.workspace ?? inputs.terraformEnv.TF_WORKSPACE ?? context.env.TF_WORKSPACE;
  const backends = await gather(
    examples.map(async (example): Promise<[Example, Backend]> => [
      example,
      await backendOf(example, settings, workspace),
    ]),
  );
  const problems = [
    ...sharedStates(backends),
    ...(inputs.mode === "apply" && !inputs.allowLocalState ? doomedStates(context, backends) : []),
  ];
  if (inputs.backendConfig.length > 0 && !backends.some(([, { isDeclared }]) => isDeclared))
    problems.push({
      message: "backend-config is set, but no example has a backend block.",
      fix: 'Add one, such as backend "s3" {}.',
    });
  if (problems.length > 0) throw new UsageError(problems);
  return new Map(backends);
}

async function installationOf(inputs: Inputs, context: Context, tool: Tool): Promise<Installation | undefined> {
  const { provider: address, version } = inputs;
  if (!address) return undefined;
  if (inputs.installFrom === "registry")
    return version === undefined ? undefined : { address: formatAddress(address), version, isForced: false };
  const release = await readRelease(inputs.artifacts, { address, version });
  const build = freshBuild(release, tool);
  const check = inputs.dryRun || inputs.mode === "destroy" ? "plan" : inputs.mode;
  await beginCheck(context, release, `terraform-apply (${check})`, inputs.zipHashes);
  return build;
}

async function readFreshSchema(
  { provider: address, artifacts }: Inputs,
  context: Context,
  tool: Tool,
): Promise<FreshSchema | undefined> {
  const build = address && freshBuild(await readRelease(artifacts, { address }), tool);
  return build && { ...build, schema: await readSchema(context, tool, build) };
}

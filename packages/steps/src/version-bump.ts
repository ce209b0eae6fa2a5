import { realpath } from "node:fs/promises";
import {
  defineStep,
  dropUnchanged,
  type Finding,
  isBreaking,
  optional,
  output,
  writeRewrites,
  UsageError,
} from "@slipway/core";
import { bumpImage } from "@slipway/kube";
import { formatAddress } from "@slipway/provider";
import { bumpExamples, readFoldersToBump } from "@slipway/terraform";
import { chartInputs, imageChoiceInputs } from "./cluster/operator-inputs.ts";
import { findingsOfImages, resultOfBump } from "./examples/bump-result.ts";
import { manifests } from "./inputs/cluster.ts";
import { artifacts, provider, version } from "./inputs/provider.ts";
import { dryRun } from "./inputs/run.ts";
import { examples } from "./inputs/terraform.ts";
import { openRegistry, tokenInputs } from "./provider/registry-access.ts";

export default defineStep({
  description: "Raise the provider's version in the examples and their lock files, and the image in the manifests.",
  inputs: {
    provider: optional(provider),
    version: optional(version),
    examples: optional(examples),
    artifacts,
    ...tokenInputs,
    ...imageChoiceInputs,
    manifests: optional(manifests),
    ...chartInputs,
    dryRun,
  },
  outputs: {
    changed: output.boolean("Whether any file was changed, or in a dry run would be."),
    files: output.json<string[]>("The changed files, relative to the working directory."),
    findings: output.json<Finding[]>(
      "What was not changed, and why: `rule`, `severity`, `subject`, `path` and `message` of each.",
    ),
  },
  needs: {
    folders(inputs, context) {
      if (inputs.version === undefined) {
        if (!inputs.imageRef)
          throw new UsageError("Neither `version` nor `image-ref` is set, so there is nothing to write.");
        return [];
      }
      if (!inputs.provider || !inputs.examples)
        throw new UsageError(`\`${inputs.provider ? "examples" : "provider"}\` is not set, and \`version\` needs it.`);
      return readFoldersToBump(context, inputs.examples, formatAddress(inputs.provider));
    },
    images: (inputs, context) => bumpImage(context, inputs),
  },
  async run(inputs, context, { folders, images }) {
    const { provider, version, artifacts, dryRun } = inputs;
    const bump =
      provider && version !== undefined
        ? await bumpExamples(context, folders, { client: openRegistry(inputs, context, provider), version, artifacts })
        : { rewrites: [], findings: [] };
    const rewrites = await dropUnchanged([...bump.rewrites, ...images.rewrites]);
    if (!dryRun) await writeRewrites(rewrites);

    const project = await realpath(context.directory);
    const findings = [...bump.findings, ...findingsOfImages(images, project)];
    for (const finding of findings.filter((one) => !isBreaking(one)))
      context.log.warn(`${finding.subject}: ${finding.message}`, finding);
    return resultOfBump(rewrites, findings, { project, dryRun });
  },
});

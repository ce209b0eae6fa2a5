import { readCurrentCommit, defineStep, optional, output, UsageError } from "@slipway/core";
import {
  candidateVersion,
  isVersionStep,
  layouts,
  listPublishedVersions,
  nextVersion,
  readHistory,
} from "@slipway/provider";
import { bucketInputs, openBucket } from "./provider/bucket-access.ts";
import { firstRelease, provider } from "./inputs/provider.ts";
import { openRegistry, tokenInputs } from "./provider/registry-access.ts";
import { versionOrStep } from "./provider/version-or-step.ts";

export default defineStep({
  description: "Turn patch, minor or major into the provider's next version.",
  inputs: {
    provider,
    version: versionOrStep,
    ...bucketInputs,
    bucket: optional(bucketInputs.bucket),
    firstRelease,
    ...tokenInputs,
  },
  outputs: { version: output.string("The version, without a `v`.") },
  needs: {
    store(inputs, context) {
      if (!isVersionStep(inputs.version ?? "")) return undefined;
      if (inputs.bucket === undefined)
        throw new UsageError(`\`bucket\` is not set, and \`version: ${inputs.version ?? ""}\` needs it.`);
      return openBucket({ ...inputs, bucket: inputs.bucket }, context);
    },
  },
  async run(inputs, context, { store }) {
    const { provider, version: given, layout } = inputs;
    if (given === undefined) {
      const published = await listPublishedVersions(
        context,
        openRegistry(inputs, context, provider),
        inputs.firstRelease,
      );
      const version = candidateVersion(published.map((one) => one.version));
      return { summary: `This build is checked as ${version}, and is not for release`, outputs: { version } };
    }
    if (!store || !isVersionStep(given)) return { summary: `The version is ${given}`, outputs: { version: given } };

    const history = await readHistory(store, layouts[layout], provider);
    const version = nextVersion(history, given, await readCurrentCommit(context));
    return {
      summary: history.claimed.has(version)
        ? `This commit has version ${version} already`
        : `The next ${given} version is ${version}`,
      outputs: { version },
    };
  },
});

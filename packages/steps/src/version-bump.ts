import { realpath } from "node:fs/promises";
import { relative } from "node:path";
import {
  causeOf,
  type Context,
  count,
  defineStep,
  effective,
  Failure,
  type Finding,
  isBreaking,
  optional,
  output,
  problemsOf,
  rewrite,
  type Rewrite,
  UsageError,
  type Values,
} from "@slipway/core";
import { type Address, formatAddress, hashesInRegistry, hashesOfRelease, readRelease } from "@slipway/provider";
import {
  type Bump,
  findExamples,
  isDocsOnly,
  moveLocks,
  planBump,
  publishedVersions,
  readAllFolders,
  requireProvider,
  settleFolders,
} from "@slipway/terraform";
import { bumpImage, imageBumpInputs } from "./cluster/image-bump.ts";
import { artifacts, provider, version } from "./inputs/provider.ts";
import { dryRun } from "./inputs/run.ts";
import { examples } from "./inputs/terraform.ts";
import { openRegistry, tokenInputs } from "./provider/registry-access.ts";

const inputs = {
  provider: optional(provider),
  version: optional(version),
  examples: optional(examples),
  artifacts,
  ...tokenInputs,
  ...imageBumpInputs,
  dryRun,
};

type Inputs = Values<typeof inputs>;

export default defineStep({
  description: "Raise the provider's version in the examples and their lock files, and the image in the manifests.",
  inputs,
  outputs: {
    changed: output.boolean("Whether any file was changed, or in a dry run would be."),
    files: output.json<string[]>("Those files, from the working directory."),
    findings: output.json<Finding[]>(
      "What was left as it is, and why: `rule`, `severity`, `subject`, `path` and `message` of each.",
    ),
  },
  needs: {
    async folders(inputs, context) {
      if (inputs.version === undefined) {
        if (!inputs.imageRef)
          throw new UsageError("Neither version nor image-ref is set, so there is nothing to write.");
        return [];
      }
      if (!inputs.provider || !inputs.examples)
        throw new UsageError(`${inputs.provider ? "examples" : "provider"} is not set, and version needs it.`);
      await settleFolders(context, inputs.examples);
      const folders = await readAllFolders(inputs.examples);
      // Fragments for the docs need not name the provider.
      if (isDocsOnly(await findExamples(context.directory, inputs.examples))) return folders;
      requireProvider(
        folders.map(({ configuration }) => configuration),
        formatAddress(inputs.provider),
      );
      return folders;
    },
    images: (inputs, context) => bumpImage(context, inputs),
  },
  async run(inputs, context, { folders, images }) {
    const project = await realpath(context.directory);
    const { provider, version } = inputs;
    let bump: Bump = { rewrites: [], locks: [], remarks: [] };
    let locks: Rewrite[] = [];
    if (provider && version !== undefined) {
      const target = { address: formatAddress(provider), version, project };
      bump = planBump(folders, target);
      if (bump.locks.length > 0) locks = moveLocks(bump, target, await hashesOf(context, inputs, provider, version));
    }

    const rewrites = await effective([...bump.rewrites, ...locks, ...images.rewrites]);
    if (!inputs.dryRun) await rewrite(rewrites);
    const remarks = [
      ...bump.remarks,
      ...images.left.map(({ file, message }) => ({
        rule: "image-not-replaced",
        severity: "warning" as const,
        subject: relative(project, file),
        path: "",
        message,
        file,
      })),
    ];
    for (const remark of remarks.filter((one) => !isBreaking(one)))
      context.log.warn(`${remark.subject}: ${remark.message}`, remark);
    const files = rewrites.map(({ file }) => relative(project, file)).sort();
    const findings = remarks.map(({ rule, severity, subject, path, message }) => ({
      rule,
      severity,
      subject,
      path,
      message,
    }));
    const left = findings.length > 0 ? `; ${count(findings.length, "place")} left as written` : "";
    return {
      summary: `${inputs.dryRun ? "Dry run: would change" : "Changed"} ${count(files.length, "file")}${left}`,
      outputs: { changed: files.length > 0, files, findings },
      table: [
        ["File", "Result"],
        ...files.map((file) => [file, inputs.dryRun ? "would change" : "changed"]),
        ...findings.map(({ subject, message }) => [subject, message]),
      ],
      problems: bump.remarks
        .filter(isBreaking)
        .map(({ message, file, line }) => ({ message, file, line, fix: "Edit it by hand." })),
    };
  },
});

/** The registry has the last word, as a job may have built fewer platforms than were published. */
async function hashesOf(context: Context, inputs: Inputs, address: Address, version: string): Promise<string[]> {
  const client = openRegistry(inputs, context, address);
  let absence = "The registry does not list it.";
  const listed = await publishedVersions(context, client).catch((error: unknown) => {
    absence = causeOf(error);
    return [];
  });
  const published = listed.find((one) => one.version === version);
  if (published) return hashesInRegistry(context, client, published);
  try {
    const release = await readRelease(inputs.artifacts, { address, version });
    context.log.info(
      `The hashes of ${version} are those of the build's ${count(release.packages.length, "platform")}. ${absence}`,
    );
    return hashesOfRelease(release);
  } catch (error) {
    throw new Failure({
      message: `The lock files need the hashes of ${version}, so nothing was changed.`,
      evidence: [absence, ...problemsOf(error).map(({ message }) => message)].join("\n"),
      fix: "Publish that version, or point artifacts at its zips.",
    });
  }
}

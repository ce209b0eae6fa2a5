import { readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import {
  count,
  defineStep,
  type FileContent,
  kindOfPath,
  listed,
  optional,
  output,
  UsageError,
  writeFiles,
} from "@slipway/core";
import { formatAddress } from "@slipway/provider";
import {
  actions,
  bucket,
  dryRun,
  image,
  manifests,
  namespace,
  overwrite,
  provider,
  pullSecret,
  runsOn,
  s3Endpoint,
  workflowsDirectory,
} from "@slipway/steps/inputs";
import { secretsToSet, makeStarterSettings, makeStarterWorkflows } from "./starter-files.ts";
import { surveyRepository } from "./survey.ts";
import { chooseWorkflowFiles, usualFile, workflowNames } from "./workflow-files.ts";

export default defineStep({
  description: "Inspect the repository, and write slipway.yaml and the workflows for pull requests and releases.",
  terminalOnly: true,
  inputs: {
    actions,
    runsOn,
    workflowsDirectory,
    image: optional(image),
    manifests: optional({ ...manifests, default: { says: "the manifests that `init` finds" } }),
    namespace,
    pullSecret,
    provider: optional(provider),
    bucket: optional(bucket),
    s3Endpoint,
    overwrite,
    dryRun,
  },
  outputs: {
    files: output.json<string[]>("The files that were written."),
    kept: output.json<string[]>("The files of `init` that exist with other content, and were not changed."),
    secrets: output.json<string[]>("The names of the secrets and variables to set."),
  },
  needs: {
    async project(inputs, context) {
      const given = inputs.manifests?.map((path) => relative(context.directory, path) || ".");
      const project = await surveyRepository(context, given?.[0]);
      if (given && given.length > 1) project.settings.manifests = given.join(", ");
      if (project.parts.length > 0) return project;
      throw new UsageError({
        message: `There are no API types, manifests, provider or examples in ${context.directory}.`,
        fix: "Run this in the repository of the operator or the provider.",
      });
    },
  },
  async run(inputs, context, { project }) {
    const { top, parts } = project;
    const given = {
      image: inputs.image?.name,
      namespace: inputs.namespace,
      "pull-secret": inputs.pullSecret,
      provider: inputs.provider && formatAddress(inputs.provider),
      bucket: inputs.bucket,
      "s3-endpoint": inputs.s3Endpoint,
    };
    const settings = makeStarterSettings(
      { ...project.settings, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value)) },
      parts,
    );
    const folder =
      inputs.workflowsDirectory ??
      [".forgejo", ".gitea"].map((forge) => join(top, forge, "workflows")).find(kindOfPath) ??
      join(top, ".github/workflows");
    const workflowFiles = await chooseWorkflowFiles(folder);
    const workflows = await makeStarterWorkflows({
      ...project,
      files: workflowFiles,
      actions: inputs.actions,
      runsOn: inputs.runsOn,
      workflows: relative(top, folder),
    });
    const wanted = [
      [join(context.directory, "slipway.yaml"), settings.text] as const,
      ...workflows.map(([name, text]) => [join(folder, name), text] as const),
    ];

    const [files, kept] = [[], []] as [string[], string[]];
    const contents: FileContent[] = [];
    for (const [file, text] of wanted) {
      const current = kindOfPath(file) && (await readFile(file, "utf8"));
      // Git and editors on Windows change line ends, and add a BOM.
      if (current?.replace(/^\uFEFF|\r(?=\n)/g, "") === text) continue;
      const isKept = current !== undefined && !inputs.overwrite;
      (isKept ? kept : files).push(relative(context.directory, file));
      if (!isKept) contents.push({ file, content: text });
    }
    if (!inputs.dryRun) await writeFiles(contents);

    const { log } = context;
    log.info(
      `Found: ${listed(parts)}.${files.map((file) => `\n${inputs.dryRun ? "Would write" : "Wrote"} ${file}`).join("")}`,
    );
    for (const name of workflowNames.filter((one) => workflowFiles[one] !== usualFile(one)))
      if (kindOfPath(join(folder, usualFile(name))))
        log.info(`${usualFile(name)} is your own workflow, so Slipway's workflow is ${workflowFiles[name]}.`);
    if (project.otherCharts.length > 0)
      log.warn(
        `The operator is deployed from ${project.manifests ?? ""}. To use the chart in ${listed(project.otherCharts, "or")} instead, set \`manifests\` to that folder.`,
      );
    if (kept.length > 0)
      log.warn(`These files exist and were not changed: ${listed(kept)}. To replace them, use --overwrite.`);
    if (settings.open.length > 0)
      log.warn(
        `In slipway.yaml, fill in those of these settings that you need: ${listed(settings.open.map((name) => `\`${name}\``))}.`,
      );
    if (project.runsExamples && !project.hasBackends)
      log.warn(
        `The examples have no backend, so a release will not apply them. Add a backend, or set \`allow-local-state\` in ${workflowFiles.release}.`,
      );
    const secrets = secretsToSet(parts.filter((part) => part !== "examples" || project.runsExamples));
    return {
      summary: `${inputs.dryRun ? "Dry run: would write" : "Wrote"} ${count(files.length, "file")}. Set the secrets and variables above in the repository, then run \`slipway doctor\``,
      outputs: { files, kept, secrets: secrets.map(([, name = ""]) => name) },
      table: [["Kind", "Name", "Value"], ...secrets],
    };
  },
});

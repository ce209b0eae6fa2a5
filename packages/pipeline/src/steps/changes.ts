import { join, relative, resolve } from "node:path";
import { count, defineStep, kindOfPath, listed, optional, output, readText } from "@slipway/core";
import { compareCommits } from "../changed-files.ts";
import { manifests } from "../inputs/cluster.ts";
import { api, crdOutput, crds } from "../inputs/crd.ts";
import { context, dockerfile } from "../inputs/image.ts";
import { providerDirectory } from "../inputs/provider.ts";
import { examples } from "../inputs/terraform.ts";
import { base, head } from "../inputs/workflow.ts";
import { type Part, partNames, partsOf, type ProjectLayout } from "../parts.ts";

export default defineStep({
  description: "Decide which of the CRDs, the operator, the provider and the examples a change calls for.",
  inputs: {
    base,
    head,
    api: optional(api),
    crdOutput,
    crds: optional(crds),
    context,
    dockerfile,
    manifests: optional(manifests),
    providerDirectory: optional(providerDirectory),
    examples: optional(examples),
  },
  outputs: {
    crdsChanged: output.boolean("Whether the API types or the CRDs changed."),
    operatorChanged: output.boolean("Whether the API types, the operator's code or its manifests changed."),
    providerChanged: output.boolean("Whether the provider changed."),
    examplesChanged: output.boolean("Whether an example changed."),
    changed: output.boolean("Whether any of the four did."),
    base: output.string(
      "The commit that was compared with, such as a pull request's merge base; empty if it is not known.",
    ),
  },
  needs: {},
  async run(inputs, context) {
    const { directory } = context;
    const layout: ProjectLayout = {
      directory,
      api: inputs.api ?? [],
      crds: [inputs.crdOutput, ...(inputs.crds ?? [])],
      operator: [inputs.context, inputs.dockerfile ?? [], inputs.manifests ?? []].flat(),
      provider: inputs.providerDirectory === directory ? undefined : inputs.providerDirectory,
      providerImports: await importsOf(inputs.providerDirectory, directory),
      // A glob no longer matches an example that was deleted.
      examples: [join(directory, "examples"), ...(inputs.examples ?? [])],
    };
    const comparison = await compareCommits(context, inputs);
    const isKnown = "files" in comparison;
    const filesOf = (part: Part): string[] =>
      isKnown
        ? comparison.files
            .filter((file) => partsOf(file, layout).includes(part))
            .map((file) => relative(directory, file))
        : [];
    const has = (part: Part): boolean => !isKnown || filesOf(part).length > 0;
    const why = (files: string[]): string =>
      listed(files.length > 3 ? [...files.slice(0, 2), count(files.length - 2, "other file")] : files);

    const changed = partNames.filter(has);
    return {
      summary: isKnown
        ? `Changed: ${listed(changed) || "nothing to ship"}`
        : `Everything counts as changed, as ${comparison.unknown}`,
      outputs: {
        crdsChanged: has("crds"),
        operatorChanged: has("operator"),
        providerChanged: has("provider"),
        examplesChanged: has("examples"),
        changed: changed.length > 0,
        base: isKnown ? comparison.base : "",
      },
      table: isKnown ? [["Part", "Changed in"], ...changed.map((part) => [part, why(filesOf(part))])] : [],
    };
  },
});

/** A provider without a module of its own, or whose module points at local ones, is built from their code too. */
async function importsOf(provider: string | undefined, directory: string): Promise<string[]> {
  if (provider === undefined) return [];
  if (provider === directory || !kindOfPath(join(provider, "go.mod"))) return [directory];
  return [...(await readText(join(provider, "go.mod"))).matchAll(/=>\s*(\.\S*)/g)].map(([, path = ""]) =>
    resolve(provider, path),
  );
}

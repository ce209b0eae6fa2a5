import { relative } from "node:path";
import { count, defineStep, listed, optional, output } from "@slipway/core";
import { compareCommits, type Part, partNames, partsOf, partsOfFolder, readLayout } from "@slipway/forge";
import { helmValues, manifests } from "./inputs/cluster.ts";
import { api, crdOutput, crds } from "./inputs/crd.ts";
import { buildContexts, context, dockerfile } from "./inputs/image.ts";
import { providerDirectory } from "./inputs/provider.ts";
import { examples } from "./inputs/terraform.ts";
import { parts } from "./inputs/pipeline.ts";
import { base, head } from "./inputs/workflow.ts";

export default defineStep({
  description: "Decide which of the CRDs, the operator, the provider and the examples a change affects.",
  inputs: {
    base,
    head,
    parts,
    api: optional(api),
    crdOutput,
    crds: optional(crds),
    context,
    buildContexts,
    dockerfile,
    manifests: optional(manifests),
    helmValues,
    providerDirectory: optional(providerDirectory),
    examples: optional(examples),
  },
  outputs: {
    crdsChanged: output.boolean("Whether the API types or the CRDs changed."),
    operatorChanged: output.boolean("Whether the API types, the operator's code or its manifests changed."),
    providerChanged: output.boolean("Whether the provider changed."),
    examplesChanged: output.boolean("Whether an example changed."),
    changed: output.boolean("Whether any of the four parts changed."),
    base: output.string(
      "The commit that was compared with, such as a pull request's merge base. It is empty if it is not known.",
    ),
  },
  needs: {},
  async run(inputs, context) {
    const [layout, comparison] = await Promise.all([readLayout(context, inputs), compareCommits(context, inputs)]);
    const isKnown = "files" in comparison;
    const { files = [], submodules = [] } = isKnown ? comparison : {};
    const nameOf = (path: string): string => relative(context.directory, path);
    for (const folder of submodules)
      context.log.info(
        `All of the submodule ${nameOf(folder)} counts as changed: it is new or removed, or this clone does not have its commits.`,
      );
    const causes = [
      ...files.map((path) => ({ path, parts: partsOf(path, layout) })),
      ...submodules.map((path) => ({ path, parts: partsOfFolder(path, layout) })),
    ];
    const filesOf = (part: Part): string[] =>
      causes.filter(({ parts }) => parts.includes(part)).map(({ path }) => nameOf(path));
    // Where no part is found, the repository may not be checked out, so none can be ruled out.
    const possible = layout.parts.length > 0 ? layout.parts : partNames;
    const has = (part: Part): boolean => (isKnown ? filesOf(part).length > 0 : possible.includes(part));
    const why = (files: string[]): string =>
      listed(files.length > 3 ? [...files.slice(0, 2), count(files.length - 2, "other file")] : files);

    const changed = partNames.filter(has);
    return {
      summary: isKnown
        ? `Changed: ${listed(changed) || "nothing to ship"}`
        : `Everything counts as changed, because ${comparison.unknown}`,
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

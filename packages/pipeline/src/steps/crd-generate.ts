import { relative } from "node:path";
import { count, defineStep, output, tally } from "@slipway/core";
import { explainDrift, findControllerGen, findDrift, verbOf, writeDrift } from "@slipway/crd";
import { api, check, controllerGen, crdOutput, generators, headerFile } from "../inputs/crd.ts";

export default defineStep({
  description: "Generate deepcopy code and CRDs from the Go API types, with controller-gen.",
  inputs: { api, crdOutput, check, controllerGen, headerFile, generators },
  outputs: {
    changed: output.boolean("Whether a generated file was out of date."),
    files: output.json<string[]>("The files that were out of date."),
  },
  needs: {
    tool: (inputs, context) => findControllerGen(context, inputs.controllerGen, inputs.crdOutput),
  },
  async run(inputs, context, { tool }) {
    context.log.info(`Running controller-gen: ${tool.origin}`);
    const drifts = await findDrift(context, {
      tool,
      api: inputs.api,
      crdFolder: inputs.crdOutput,
      header: inputs.headerFile,
      options: inputs.generators,
    });
    if (!inputs.check) await writeDrift(drifts);

    const rows = drifts.map((drift) => ({ file: relative(context.directory, drift.file), verb: verbOf(drift) }));
    const changes = inputs.check
      ? `${count(drifts.length, "file is", "files are")} out of date`
      : `Files: ${tally(rows.map(({ verb }) => verb))}`;
    return {
      summary: drifts.length > 0 ? changes : "The generated files are current",
      outputs: { changed: drifts.length > 0, files: rows.map(({ file }) => file) },
      table: [["File", inputs.check ? "Would be" : "Change"], ...rows.map(({ file, verb }) => [file, verb])],
      problems: inputs.check ? drifts.map(explainDrift) : [],
    };
  },
});

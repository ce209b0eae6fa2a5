import { count, defineStep, optional, output, problemsOf, UsageError } from "@slipway/core";
import { crdsAmong, migrate, type Migration, readCrds } from "@slipway/crd";
import { connect, readKubeconfig } from "@slipway/kube";
import { kubeconfig, kubeContext } from "./inputs/cluster.ts";
import { crds } from "./inputs/crd.ts";
import { dryRun } from "./inputs/run.ts";
import { manifestInputs, manifestsIfAny } from "./cluster/shipped-crds.ts";

export default defineStep({
  description:
    "Rewrite the stored objects of the CRDs in their storage version, so that older versions can be dropped.",
  inputs: { crds: optional(crds), ...manifestInputs, kubeconfig, kubeContext, dryRun },
  outputs: {
    objects: output.json<Record<string, number>>(
      "For each CRD, how many objects were rewritten, or in a dry run would be sent.",
    ),
  },
  needs: {
    access: (inputs, context) => readKubeconfig(context, inputs.kubeconfig, inputs.kubeContext),
    async definitions(inputs, context) {
      if (inputs.crds) return readCrds(context, inputs.crds);
      if (inputs.manifests) return undefined;
      throw new UsageError({
        message: "Neither crds nor manifests is set.",
        fix: "Set crds to the files of the CRDs to migrate.",
      });
    },
  },
  async run(inputs, context, { access, definitions }) {
    const cluster = await connect(context, access);
    const all = definitions ?? crdsAmong(await manifestsIfAny(cluster, inputs));
    if (all.length === 0) throw new UsageError("crds is not set, and the manifests hold no CRD.");

    const done: [string, Migration][] = [];
    for (const definition of all) {
      const migration = await migrate(cluster, definition, inputs.dryRun).catch((error: unknown): Migration => ({
        rewritten: 0,
        storedVersions: [],
        problems: problemsOf(error),
      }));
      context.signal.throwIfAborted();
      done.push([definition.object.metadata.name, migration]);
    }
    const problems = done.flatMap(([, migration]) => migration.problems);
    const total = done.reduce((sum, [, { rewritten }]) => sum + rewritten, 0);
    return {
      summary:
        problems[0]?.message ??
        `${inputs.dryRun ? "Dry run: would rewrite" : "Rewrote"} ${count(total, "object")} of ${count(all.length, "CRD")}`,
      outputs: { objects: Object.fromEntries(done.map(([name, { rewritten }]) => [name, rewritten])) },
      table: [
        ["CRD", "Objects", "Stored versions"],
        ...done.map(([name, one]) => [name, String(one.rewritten), one.storedVersions.join(", ")]),
      ],
      problems,
    };
  },
});

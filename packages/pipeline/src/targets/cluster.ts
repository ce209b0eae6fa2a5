import { defineStep, Failure, lenient, listed, optional, silence } from "@slipway/core";
import { readCrds } from "@slipway/crd";
import { connect, deploy, isCrd, isHook, lackingRights, readKubeconfig } from "@slipway/kube";
import { operatorInputs, readSources, renderSources, targetsOf, toDeploy } from "@slipway/steps";
import { crds, manifests, parts } from "@slipway/steps/inputs";
import { check, passed } from "./check.ts";

export const cluster = defineStep({
  ...check,
  inputs: { ...operatorInputs, parts, manifests: optional(manifests), crds: lenient(crds) },
  needs: { access: (inputs, context) => readKubeconfig(context, inputs.kubeconfig, inputs.kubeContext) },
  async run(inputs, context, { access }) {
    const [cluster, sources, definitions] = await Promise.all([
      connect(context, access),
      inputs.parts.includes("operator") && inputs.manifests
        ? readSources(context, inputs.manifests, inputs)
        : undefined,
      // Before they are generated for the first time, there are none.
      inputs.parts.includes("crds") && inputs.crds ? readCrds(context, inputs.crds).catch(() => []) : [],
    ]);
    const operator = sources
      ? toDeploy(silence, await renderSources(cluster, sources, inputs), inputs.imageRef, inputs)
      : [];
    const isWritten = (name: string): boolean =>
      operator.some(({ object }) => isCrd(object) && object.metadata.name === name);
    const wanted = [...definitions.filter(({ object }) => !isWritten(object.metadata.name)), ...operator];
    const targets = await targetsOf(cluster, wanted, inputs);
    const [{ toRestore, toExplain }] = await Promise.all([
      lackingRights(
        cluster,
        targets.filter(({ object }) => !isCrd(object) && !isHook(object)),
      ),
      deploy(cluster, targets, { dryRun: true }),
    ]);
    if (toRestore.length > 0)
      throw new Failure({
        message: `A rollback would fail: context ${access.name} may not ${listed(toRestore, "or")}.`,
        fix: "Grant its account that.",
      });
    if (toExplain.length > 0)
      context.log.warn(
        `A failed rollout could not be explained: context ${access.name} may not ${listed(toExplain, "or")}.`,
      );
    return passed(`${cluster.server} accepts the manifests`);
  },
});

import { defineStep, lenient, optional } from "@slipway/core";
import { readCrdsIfAny } from "@slipway/crd";
import { checkDeploy, readKubeconfig } from "@slipway/kube";
import { operatorInputs } from "@slipway/steps";
import { crds, manifests, parts } from "@slipway/steps/inputs";
import { check, passed } from "./check.ts";

export const cluster = defineStep({
  ...check,
  inputs: { ...operatorInputs, parts, manifests: optional(manifests), crds: lenient(crds) },
  needs: { access: (inputs, context) => readKubeconfig(context, inputs.kubeconfig, inputs.kubeContext) },
  async run(inputs, context, { access }) {
    const crds = inputs.parts.includes("crds") ? await readCrdsIfAny(context, inputs.crds) : [];
    const manifests = inputs.parts.includes("operator") ? inputs.manifests : undefined;
    const server = await checkDeploy(context, access, { crds, manifests }, inputs);
    return passed(`${server} accepts the manifests`);
  },
});

import { defineStep } from "@slipway/core";
import { provePush } from "@slipway/oci";
import { accessOf, pushInputs, repositoryOf } from "@slipway/steps";
import { check, passed } from "./check.ts";

export const push = defineStep({
  ...check,
  inputs: pushInputs,
  needs: { access: accessOf },
  async run(inputs, context, { access }) {
    const { missingProject } = await provePush(context, repositoryOf(inputs), access);
    return passed(
      missingProject
        ? `The Harbor project ${missingProject} will be created`
        : `The account may push to ${repositoryOf(inputs).name}`,
    );
  },
});

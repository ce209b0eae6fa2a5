import { defineStep } from "@slipway/core";
import { loginFrom, proveLogin, provePush } from "@slipway/oci";
import { accessOf, pushInputs, repositoryOf } from "@slipway/steps";
import { pullPassword, pullUsername } from "@slipway/steps/inputs";
import { check, passed } from "./check.ts";

export const push = defineStep({
  ...check,
  inputs: { ...pushInputs, pullUsername, pullPassword },
  needs: { access: accessOf, pullLogin: (inputs) => loginFrom("pull", inputs.pullUsername, inputs.pullPassword) },
  async run(inputs, context, { access, pullLogin }) {
    const { missingProject } = await provePush(context, repositoryOf(inputs), access);
    if (pullLogin) await proveLogin(context, repositoryOf(inputs), { ...access, login: pullLogin });
    return passed(
      missingProject
        ? `The Harbor project ${missingProject} will be created`
        : `The account may push to ${repositoryOf(inputs).name}`,
    );
  },
});

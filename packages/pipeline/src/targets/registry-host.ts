import { defineStep } from "@slipway/core";
import { checkRegistryHost, layouts } from "@slipway/provider";
import { openRegistry, tokenInputs } from "@slipway/steps";
import { firstRelease, layout, provider } from "@slipway/steps/inputs";
import { check, passed } from "./check.ts";

export const registryHost = defineStep({
  ...check,
  inputs: { provider, layout, firstRelease, ...tokenInputs },
  needs: {},
  async run(inputs, context) {
    const { host } = inputs.provider;
    const client = openRegistry(inputs, context, inputs.provider);
    const isRegistry = await checkRegistryHost(client, layouts[inputs.layout], inputs.firstRelease);
    return passed(isRegistry ? `${host} is a provider registry` : `${host} answers, and serves no registry yet`);
  },
});

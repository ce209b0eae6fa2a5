import { defineStep } from "@slipway/core";
import { openRegistry, tokenInputs } from "@slipway/steps";
import { firstRelease, layout, provider } from "@slipway/steps/inputs";
import { requireAbsent } from "@slipway/terraform";
import { check, passed } from "./check.ts";

export const registryHost = defineStep({
  ...check,
  inputs: { provider, layout, firstRelease, ...tokenInputs },
  needs: {},
  async run(inputs, context) {
    const { host } = inputs.provider;
    const client = openRegistry(inputs, context, inputs.provider);
    try {
      await client.discover();
    } catch (error) {
      if (inputs.layout !== "static") throw error;
      requireAbsent(error, inputs.firstRelease);
      return passed(`${host} answers, and serves no registry yet`);
    }
    // Discovery is often public where the versions need a token.
    await client.versions().catch((error: unknown) => {
      requireAbsent(error, inputs.firstRelease);
    });
    return passed(`${host} is a provider registry`);
  },
});

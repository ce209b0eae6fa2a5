import { defineStep, optional } from "@slipway/core";
import { layouts, unlockKey } from "@slipway/provider";
import { openRegistry, tokenInputs } from "@slipway/steps";
import { gpgKeyId, gpgPassphrase, gpgPrivateKey, layout, provider, verify } from "@slipway/steps/inputs";
import { check, passed } from "./check.ts";

/** Not a target of `target-check`, because only the steps that sign are given the key. */
export const signingKeyCheck = defineStep({
  ...check,
  inputs: { provider: optional(provider), layout, verify, gpgPrivateKey, gpgPassphrase, gpgKeyId, ...tokenInputs },
  needs: {
    signer: (inputs, context) =>
      unlockKey(context, { armored: inputs.gpgPrivateKey, passphrase: inputs.gpgPassphrase, id: inputs.gpgKeyId }),
  },
  async run(inputs, context, { signer }) {
    if (inputs.provider)
      await layouts[inputs.layout].checkKey(
        context,
        openRegistry(inputs, context, inputs.provider),
        signer,
        inputs.verify,
      );
    return passed(`Key ${signer.id} can sign`);
  },
});

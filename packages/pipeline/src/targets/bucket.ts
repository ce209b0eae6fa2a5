import { defineStep } from "@slipway/core";
import { keysOf, proveWrites } from "@slipway/provider";
import { bucketInputs, openBucket } from "@slipway/steps";
import { provider } from "@slipway/steps/inputs";
import { check, passed } from "./check.ts";

export const bucket = defineStep({
  ...check,
  inputs: { provider, ...bucketInputs },
  needs: { store: openBucket },
  async run(inputs, context, { store }) {
    const keys = await keysOf(store, inputs.layout, inputs.provider);
    await Promise.all([store.list(`${keys.root}probe`), proveWrites(context, store, keys, [])]);
    return passed(`May read and write ${store.name}`);
  },
});

import { type Context, type Input, type Inputs, lookUp, optional, type Problem, type Values } from "@slipway/core";
import { versionOrStep } from "@slipway/steps";
import { dryRun, environment, parts } from "@slipway/steps/inputs";
import * as all from "@slipway/steps/inputs";
import type { Intent } from "./stages.ts";

/** What the pipeline works out itself, and what only other commands take. */
const notPassedOn =
  /^(imageRef|installFrom|zipHashes|repair|keyName|keyEmail|keyDirectory|devDirectory|workingDirectory|config|base|head|githubToken|steps|note|branch|title|actions|workflowsDirectory|runsOn|overwrite)$/;

const passedOn: Inputs = Object.fromEntries(
  Object.entries(all).flatMap(([key, input]) =>
    "shape" in input && !notPassedOn.test(key) ? [[key, optional(input as Input<unknown>)]] : [],
  ),
);

const own = {
  parts,
  version: versionOrStep,
  environment,
  mode: optional({
    ...all.mode,
    default: {
      says: "on the fresh build `test` in `staging` and otherwise `plan`, and from the registry `apply`",
    },
  }),
  image: optional(all.image),
  crdOutput: all.crdOutput,
  examples: optional(all.examples),
  provider: optional(all.provider),
  artifacts: all.artifacts,
  dryRun,
};

/** Every step's inputs. Whether one is required depends on the parts, so the steps themselves say. */
export const shippingInputs: typeof own = { ...own, ...passedOn, ...own };

export function intentOf(inputs: Values<typeof own>, { sources }: Context): Intent {
  return {
    parts: inputs.parts,
    version: inputs.version,
    mode: inputs.mode,
    hasExamples: inputs.examples !== undefined,
    isStaging: inputs.environment?.toLowerCase() === "staging",
    dryRun: inputs.dryRun,
    image: inputs.image?.name,
    generatedCrds: lookUp("crds", sources) ? undefined : inputs.crdOutput,
  };
}

/** For a check that has failed, perhaps on a part that the repository does not have. */
export function partsHint({ sources }: Context): Problem[] {
  if (lookUp("parts", sources)) return [];
  return [
    {
      message: "parts is not set, so the CRDs, the operator, the provider and the examples are all expected.",
      fix: "If the repository has only some, name them, as in parts: [crds, operator]. slipway init writes that.",
    },
  ];
}

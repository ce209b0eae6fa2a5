import { type Input, type Inputs, kebabCase, optional } from "@slipway/core";
import * as all from "@slipway/steps/inputs";

/** Settings that describe the project's files. The base has its own, in its own settings file. */
// prettier-ignore
const projectKeys = [
  "parts", "api", "crdOutput", "headerFile", "generators", "crds",
  "builder", "koPackage", "context", "buildContexts", "dockerfile", "buildArgs", "buildTarget",
  "manifests", "replaceImage", "helmValues", "helmSet", "helmRelease",
  "provider", "providerDirectory", "ldflags", "buildTags", "examples", "variables", "varFiles", "portForward", "samples",
] as const satisfies (keyof typeof all)[];

/** Settings that describe this machine, the cluster and the registry. Both releases get today's. */
// prettier-ignore
const placeKeys = [
  "controllerGen", "image", "buildxBuilder", "imagePlatforms", "buildSecrets", "buildSecretFiles", "buildCacheFrom",
  "registryUsername", "registryPassword", "registryCa", "registryPlainHttp", "createHarborProject", "pushAttempts",
  "kubeconfig", "kubeContext", "kubeAudience", "runnerKubeconfig",
  "namespace", "pullSecret", "pullUsername", "pullPassword", "rolloutTimeout", "leaseTimeout",
] as const satisfies (keyof typeof all)[];

export const projectNames = projectKeys.map(kebabCase);
export const placeNames = placeKeys.map(kebabCase);

const ownInputs = {
  base: { ...all.base, default: { says: "the merge base, or else the last release" } },
  prerequisites: all.prerequisites,
  allowUpgrade: all.allowUpgrade,
  settleTime: all.settleTime,
  upgradeEnv: all.upgradeEnv,
  image: all.image,
  imageSuffix: { ...all.imageSuffix, default: "-pr" },
  kubeconfig: all.kubeconfig,
  kubeContext: all.kubeContext,
  kubeAudience: all.kubeAudience,
  runnerKubeconfig: all.runnerKubeconfig,
  namespace: all.namespace,
  rolloutTimeout: all.rolloutTimeout,
  leaseTimeout: all.leaseTimeout,
  prune: all.prune,
  terraform: all.terraform,
  terraformEnv: all.terraformEnv,
  examplesAtOnce: all.examplesAtOnce,
  dryRun: all.dryRun,
};

/** The steps within decide which of these are required. */
const passedOn: Inputs = Object.fromEntries(
  [...projectKeys, ...placeKeys]
    .filter((key) => !(key in ownInputs))
    .map((key) => [key, { ...optional(all[key] as Input<unknown>), lenient: true }]),
);

export const upgradeInputs: typeof ownInputs = { ...ownInputs, ...passedOn };

// The one order of a release. `pipeline` runs this table, and the workflows and docs/stages.md are generated from it.
import { type OutputValues, StageTable } from "./stage-table.ts";

const crds = { from: "plan", output: "crds" } as const;
const allowCrd = { from: "plan", output: "allowCrd" } as const;
const crdPolicy = {
  allowCrd,
  allowDataLoss: { from: "plan", output: "allowDataLoss" },
  refuseCrd: { from: "plan", output: "refuseCrd" },
} as const;
const imageSuffix = { from: "plan", output: "imageSuffix" } as const;
const commit = { from: "find-commit", output: "commit" } as const;
const imageRef = [
  { from: "promote", output: "imageRef" },
  { from: "image-publish", output: "imageRef" },
] as const;
const version = { from: "provider-version", output: "version" } as const;
const unchanged = { from: "provider-version", output: "unchanged" } as const;
const zipHashes = { from: "provider-build", output: "zipHashes" } as const;
const deployedRevision = {
  revision: { from: "operator-deploy", output: "revision" },
  app: { from: "operator-deploy", output: "app" },
  namespace: { from: "operator-deploy", output: "namespace" },
} as const;

// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- The table starts with no stage.
const table = new StageTable<{}>()
  .add("find-commit", {
    description:
      "Finds the commit that has passed `promote-from`: a dry run of `promote`. All later stages use that commit's files.",
    step: "promote",
    runsIf: ({ promotes }) => promotes,
    after: [],
    settings: { dryRun: true },
    choosesCommit: true,
  })
  .add("target-check", {
    description: "Tries the credentials for each target that the run will use, if `check-targets` is true.",
    step: "target-check",
    runsIf: ({ targets }) => targets.length > 0,
    after: ["find-commit"],
    settings: {
      targets: { from: "plan", output: "targets" },
      parts: { from: "plan", output: "parts" },
      crds,
      imageSuffix,
    },
  })
  .add("crd-generate", {
    description:
      "Generates the CRDs and the deep-copy code, if the CRDs are selected. It is left out for CRDs that are written by hand: `crds` is set, and the project has no `api` folder. A promotion leaves it out too, unless the CRDs are not in git.",
    step: "crd-generate",
    runsIf: ({ generates }) => generates,
    after: ["target-check"],
    usesGo: true,
  })
  .add("merge-base", {
    description: "Compares the CRDs with those of `merge-base`, in a pull request.",
    step: "crd-check",
    runsIf: ({ has, isPullRequest }) => has.crds && isPullRequest,
    after: ["crd-generate"],
    settings: { crds, allowCrd, baseline: { from: "plan", output: "mergeBaseBaseline" } },
    writtenEarlier: ["crds"],
    withoutSecrets: true,
  })
  .add("crd-check", {
    description: "Compares the CRDs with the baseline, before anything is pushed.",
    step: "crd-check",
    runsIf: ({ has, deploys }) => has.crds && deploys,
    after: ["crd-generate"],
    settings: { crds, ...crdPolicy },
    writtenEarlier: ["crds"],
  })
  .add("provider-version", {
    description:
      "Finds the provider's version, if the provider is selected. If a release finds the provider unchanged, the later stages do not build or check it.",
    step: "provider-version",
    runsIf: ({ has }) => has.provider,
    // The provider may import the generated API types.
    after: ["crd-generate"],
    settings: { version: { from: "plan", output: "version" }, reuseRelease: { from: "plan", output: "reuseRelease" } },
    placeholders: () => ({ version: "0.0.0" }),
  })
  .add("provider-build", {
    description: "Builds the provider's zips, if the provider is selected.",
    step: "provider-build",
    runsIf: ({ has }) => has.provider,
    after: [],
    settings: { version, unchanged, platforms: { from: "plan", output: "platforms" } },
    usesGo: true,
  })
  .add("provider-check", {
    description: "Compares the provider's schema with the published one, if the provider is selected.",
    step: "provider-check",
    runsIf: ({ has }) => has.provider,
    after: [],
    settings: {
      version,
      zipHashes,
      unchanged,
      mergeBase: { from: "plan", output: "baseCommit" },
      allowProvider: { from: "plan", output: "allowProvider" },
    },
    usesTerraform: true,
  })
  .add("provider-coverage", {
    description:
      "Compares the provider with the CRDs, if both are selected. What is new is found from the merge base, or else from the cluster.",
    step: "provider-coverage",
    runsIf: ({ has, deploys, isPullRequest }) => has.provider && has.crds && (deploys || isPullRequest),
    after: ["provider-build"],
    settings: {
      crds,
      version,
      unchanged,
      baseline: { from: "plan", output: "coverageBaseline" },
      mergeBase: { from: "plan", output: "baseCommit" },
      enforceCoverage: { from: "plan", output: "enforceCoverage" },
    },
    writtenEarlier: ["crds"],
    usesTerraform: true,
  })
  .add("rehearsal", {
    description:
      "Tries the key, the bucket and the version before the cluster is changed: a dry run of the publish, in a release that is not a dry run itself.",
    step: "provider-publish",
    runsIf: ({ publishes, dryRun }) => publishes && !dryRun,
    after: [],
    settings: { version, zipHashes, unchanged, dryRun: true },
    writtenEarlier: ["artifacts"],
  })
  .add("bump-rehearsal", {
    description:
      "Checks that the examples can take the new version before the cluster is changed: a dry run of the bump, in a release with the examples selected that is not a dry run itself.",
    step: "version-bump",
    runsIf: ({ has, publishes, dryRun }) => has.examples && publishes && !dryRun,
    after: ["provider-build"],
    settings: { version, dryRun: true },
  })
  .add("image-publish", {
    description: "Builds and pushes the image, if the operator is selected, except in a promotion.",
    step: "image-publish",
    runsIf: ({ has, deploys, promotes }) => has.operator && deploys && !promotes,
    after: ["merge-base", "crd-check"],
    settings: { imageSuffix },
    placeholders: ({ image }) => ({ imageRef: image }),
  })
  .add("promote", {
    description: "Copies the tested image to this environment's repository, in a promotion with the operator selected.",
    step: "promote",
    runsIf: ({ has, promotes }) => has.operator && promotes,
    after: ["crd-check"],
    settings: { commit },
    placeholders: ({ image }) => ({ imageRef: image }),
  })
  .add("crd-apply", {
    description: "Applies the CRDs, if they are selected.",
    step: "crd-apply",
    runsIf: ({ has, deploys }) => has.crds && deploys,
    after: ["provider-check", "provider-coverage", "rehearsal", "bump-rehearsal", "image-publish", "promote"],
    settings: { crds, ...crdPolicy },
    writtenEarlier: ["crds"],
  })
  .add("operator-deploy", {
    description: "Deploys the image and waits for the rollout, if the operator is selected.",
    step: "operator-deploy",
    runsIf: ({ has, deploys }) => has.operator && deploys,
    after: ["crd-apply"],
    settings: { imageRef, crds, ...crdPolicy },
  })
  .add("fresh-build", {
    description:
      "Runs the examples with the provider that was just built, if the provider and the examples are selected. A release of the provider always does this.",
    step: "terraform-apply",
    runsIf: ({ has, deploys, publishes, foundExamples }) =>
      has.provider && deploys && (has.examples || (publishes && foundExamples)),
    after: ["operator-deploy"],
    settings: {
      version,
      zipHashes,
      unchanged,
      installFrom: "artifacts",
      mode: { from: "plan", output: "freshBuildMode" },
      ...deployedRevision,
    },
    usesTerraform: true,
  })
  .add("provider-publish", {
    description: "Signs and publishes the provider, in a release.",
    step: "provider-publish",
    runsIf: ({ publishes }) => publishes,
    after: ["fresh-build"],
    settings: { version, zipHashes, unchanged },
    writtenEarlier: ["artifacts"],
  })
  .add("version-bump", {
    description: "Writes the new version into the examples, in a release with the examples selected.",
    step: "version-bump",
    runsIf: ({ has, publishes }) => has.examples && publishes,
    after: ["provider-publish"],
    settings: { version },
  })
  .add("registry", {
    description:
      "Runs the examples with the provider from the registry, if they are selected. If the provider is selected too, only a release that is not a dry run does this.",
    step: "terraform-apply",
    runsIf: ({ has, deploys, publishes, dryRun }) =>
      has.examples && deploys && (!has.provider || (publishes && !dryRun)),
    after: ["version-bump"],
    settings: { version, installFrom: "registry", mode: { from: "plan", output: "registryMode" }, ...deployedRevision },
    usesTerraform: true,
  })
  .add("record", {
    description: "Records that this commit's image passed in `environment`, if `record` is true.",
    step: "record",
    runsIf: ({ records }) => records,
    after: ["registry"],
    settings: { imageRef, commit, checks: { from: "plan", output: "checks" } },
  });

export const stages = table.stages;

export type StageId = keyof typeof table.steps;

export type StageOutputs<Id extends StageId> = OutputValues<(typeof table.steps)[Id]>;

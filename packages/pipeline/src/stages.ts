// The one order of a release. `pipeline` runs this table, and pipeline.yml is generated from it.
import { type OutputValues, StageTable } from "./stage-table.ts";

const crds = { from: "plan", output: "crds" } as const;
const refuseCrd = { from: "plan", output: "refuseCrd" } as const;
const imageSuffix = { from: "plan", output: "imageSuffix" } as const;
const version = { from: "provider-version", output: "version" } as const;
const zipHashes = { from: "provider-build", output: "zipHashes" } as const;

// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- The table starts with no stage.
const table = new StageTable<{}>()
  .add("target-check", {
    step: "target-check",
    runsIf: ({ targets }) => targets.length > 0,
    after: [],
    settings: {
      targets: { from: "plan", output: "targets" },
      parts: { from: "plan", output: "parts" },
      crds,
      imageSuffix,
    },
  })
  .add("crd-generate", {
    step: "crd-generate",
    runsIf: ({ has }) => has.crds,
    after: ["target-check"],
  })
  .add("merge-base", {
    step: "crd-check",
    runsIf: ({ has, isPullRequest }) => has.crds && isPullRequest,
    after: ["crd-generate"],
    settings: { crds, baseline: { from: "plan", output: "mergeBaseBaseline" } },
    writtenEarlier: ["crds"],
    withoutSecrets: true,
  })
  .add("crd-check", {
    step: "crd-check",
    runsIf: ({ has, deploys }) => has.crds && deploys,
    after: ["crd-generate"],
    settings: { crds, refuseCrd },
    writtenEarlier: ["crds"],
  })
  .add("provider-version", {
    step: "provider-version",
    runsIf: ({ has }) => has.provider,
    after: ["target-check"],
    settings: { version: { from: "plan", output: "version" } },
    placeholders: () => ({ version: "0.0.0" }),
  })
  .add("provider-build", {
    step: "provider-build",
    runsIf: ({ has }) => has.provider,
    // The provider may import the generated API types.
    after: ["crd-generate"],
    settings: { version, platforms: { from: "plan", output: "platforms" } },
  })
  .add("provider-check", {
    step: "provider-check",
    runsIf: ({ has }) => has.provider,
    after: [],
    settings: { version, zipHashes },
    usesTerraform: true,
  })
  // The key, the bucket and the version are tried before the cluster is changed.
  .add("rehearsal", {
    step: "provider-publish",
    runsIf: ({ publishes, dryRun }) => publishes && !dryRun,
    after: [],
    settings: { version, zipHashes, dryRun: true },
    writtenEarlier: ["artifacts"],
  })
  .add("image-publish", {
    step: "image-publish",
    runsIf: ({ has, deploys }) => has.operator && deploys,
    after: ["merge-base", "crd-check"],
    settings: { imageSuffix },
    placeholders: ({ image }) => ({ imageRef: image }),
  })
  .add("crd-apply", {
    step: "crd-apply",
    runsIf: ({ has, deploys }) => has.crds && deploys,
    after: ["provider-check", "rehearsal", "image-publish"],
    settings: { crds, refuseCrd },
    writtenEarlier: ["crds"],
  })
  .add("operator-deploy", {
    step: "operator-deploy",
    runsIf: ({ has, deploys }) => has.operator && deploys,
    after: ["crd-apply"],
    settings: { imageRef: { from: "image-publish", output: "imageRef" }, crds, refuseCrd },
  })
  // No provider is published untried, even if the examples are not selected.
  .add("fresh-build", {
    step: "terraform-apply",
    runsIf: ({ has, deploys, publishes, foundExamples }) =>
      has.provider && deploys && (has.examples || (publishes && foundExamples)),
    after: ["operator-deploy"],
    settings: { version, zipHashes, installFrom: "artifacts", mode: { from: "plan", output: "freshBuildMode" } },
    usesTerraform: true,
  })
  .add("provider-publish", {
    step: "provider-publish",
    runsIf: ({ publishes }) => publishes,
    after: ["fresh-build"],
    settings: { version, zipHashes },
    writtenEarlier: ["artifacts"],
  })
  .add("version-bump", {
    step: "version-bump",
    runsIf: ({ has, publishes }) => has.examples && publishes,
    after: ["provider-publish"],
    settings: { version },
  })
  // With the provider selected, this stage needs the version that this run has really published.
  .add("registry", {
    step: "terraform-apply",
    runsIf: ({ has, deploys, publishes, dryRun }) =>
      has.examples && deploys && (!has.provider || (publishes && !dryRun)),
    after: ["version-bump"],
    settings: { version, installFrom: "registry", mode: { from: "plan", output: "registryMode" } },
    usesTerraform: true,
  });

export const stages = table.stages;

export type StageId = keyof typeof table.steps;

export type StageOutputs<Id extends StageId> = OutputValues<(typeof table.steps)[Id]>;

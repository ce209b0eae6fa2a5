import type { Part } from "@slipway/forge";

/** The outputs of the stages that have run, by their ids. Before they have, the plan is checked without them. */
export type Earlier = ReadonlyMap<string, Record<string, unknown>>;

export interface Stage {
  id: string;
  step: string;
  /** Stages to wait for, where the plan has them. */
  after: string[];
  /** These outrank the user's settings. */
  settings?: (earlier: Earlier) => Record<string, unknown>;
  /** Inputs and needs that an earlier stage provides, or that a check of the targets covers. */
  unchecked?: string[];
}

export interface Intent {
  parts: Part[];
  /** A version, or a step to the next one. */
  version?: string;
  mode?: "plan" | "apply" | "test" | "destroy";
  hasExamples: boolean;
  isStaging: boolean;
  dryRun: boolean;
  /** The repository that the image goes to, to check the manifests with. */
  image?: string;
  /** Where the CRDs are generated, if the user has not said where to read them. */
  generatedCrds?: string;
}

export const isRelease = ({ parts, version }: Intent): boolean => version !== undefined && parts.includes("provider");

/** What runs, and what waits for what. Nothing outside the runner is written until the CRDs have passed their check. */
export function planStages(intent: Intent): Stage[] {
  const { parts, mode, dryRun } = intent;
  const has = (part: Part): boolean => parts.includes(part);
  const version = (earlier: Earlier): Record<string, unknown> => ({
    version: earlier.get("provider-version")?.version ?? "0.0.0",
  });
  const built = (earlier: Earlier): Record<string, unknown> => ({
    ...version(earlier),
    "zip-hashes": earlier.get("provider-build")?.["zip-hashes"],
  });
  const crds = { settings: () => ({ crds: intent.generatedCrds }), unchecked: ["crds", "definitions", "earlier"] };
  const imageRef = (earlier: Earlier): Record<string, unknown> => ({
    "image-ref": earlier.get("image-publish")?.["image-ref"] ?? intent.image,
  });
  const publishing = { step: "provider-publish", unchecked: ["release", "key", "bucket"] };
  const checked = ["crd-check", "provider-check", "rehearsal"];
  const deployed = [...checked, "crd-apply", "operator-deploy"];
  const releases = isRelease(intent);
  // A release must not change real resources with a provider that is not published yet.
  const proof = releases && mode !== "test" ? undefined : mode;

  const stages: [boolean, Omit<Stage, "step"> & { step?: string }][] = [
    [has("crds"), { id: "crd-generate", after: [] }],
    [has("provider"), { id: "provider-version", after: [] }],
    [has("crds"), { id: "crd-check", after: ["crd-generate"], ...crds }],
    [has("operator"), { id: "image-publish", after: ["crd-generate", "crd-check"] }],
    [has("provider"), { id: "provider-build", after: ["provider-version", "crd-generate"], settings: version }],
    [has("provider"), { id: "provider-check", after: ["provider-build"], settings: built }],
    [
      releases && !dryRun,
      {
        id: "rehearsal",
        after: ["provider-build"],
        ...publishing,
        settings: (earlier) => ({ ...built(earlier), "dry-run": true }),
      },
    ],
    [has("crds"), { id: "crd-apply", after: [...checked, "image-publish"], ...crds }],
    [
      has("operator"),
      {
        id: "operator-deploy",
        after: [...checked, "image-publish", "crd-apply"],
        settings: (earlier) => ({ ...imageRef(earlier), crds: intent.generatedCrds }),
      },
    ],
    [
      has("provider") && (has("examples") || (releases && intent.hasExamples)),
      {
        id: "fresh-build",
        step: "terraform-apply",
        after: deployed,
        settings: (earlier) => ({
          ...built(earlier),
          "install-from": "artifacts",
          mode: proof ?? (intent.isStaging && mode !== "plan" ? "test" : "plan"),
        }),
      },
    ],
    [releases, { id: "provider-publish", after: [...deployed, "fresh-build"], ...publishing, settings: built }],
    [releases && has("examples"), { id: "version-bump", after: ["provider-publish"], settings: version }],
    [
      has("examples") && (releases ? !dryRun : !has("provider")),
      {
        id: "registry",
        step: "terraform-apply",
        after: [...deployed, "version-bump"],
        settings: (earlier) => ({ "install-from": "registry", ...(releases && version(earlier)) }),
      },
    ],
  ];
  return stages.flatMap(([isWanted, stage]) => (isWanted ? [{ ...stage, step: stage.step ?? stage.id }] : []));
}

// The steps that install the tools that a job uses.
import type { Stage } from "@slipway/pipeline";
import { otherAction } from "./actions.ts";
import { type Options, testedVersions } from "./options.ts";
import { planned, planSays } from "./stage-steps.ts";
import { expression, type WorkflowStep } from "./yaml.ts";

/** `isCrossBuild` says that the job always compiles every platform, as a release does. */
export function makeToolSteps(options: Options, stages: readonly Stage[], isCrossBuild: boolean): WorkflowStep[] {
  const has = (step: Stage["step"]): boolean => stages.some((stage) => stage.step === step);
  const usesKo = options.usesKo && has("image-publish");
  const go = {
    isUsed: planSays("uses-go"),
    isCached: planSays("go-cache"),
    version: planned("go-version"),
    // A cache never changes once it is saved, so its key says what was compiled into it. Only a release and a
    // deploy to staging compile every platform, so a release starts from the last cache of one of those.
    builds: options.parts.includes("provider")
      ? `release-${isCrossBuild ? "true" : planned("provider-publish")}-provider-${planned("provider-build")}`
      : "operator",
    more: options.parts.includes("crds") ? [planned("crd-generate")] : [],
  };
  return [
    ...(usesKo || stages.some(({ usesGo }) => usesGo) ? makeGoSteps(options, go) : []),
    ...(stages.some(({ usesTerraform }) => usesTerraform)
      ? [{ if: planSays("uses-terraform"), ...terraformStep(options) }]
      : []),
    ...(has("operator-deploy") ? makeHelmSteps(options).map((step) => ({ if: planSays("deploys"), ...step })) : []),
    ...(usesKo ? [{ if: planSays("image-publish"), ...koStep(options) }] : []),
  ];
}

export function terraformStep(options: Options): WorkflowStep {
  const { dialect } = options;
  return {
    uses: otherAction(options, dialect),
    with: { [`${dialect}_version`]: options.terraformVersion, [`${dialect}_wrapper`]: false },
  };
}

export function koStep(options: Options): WorkflowStep {
  return {
    uses: otherAction(options, "ko"),
    with: { version: `v${testedVersions.ko}` },
    // Without it, the action logs in to ghcr.io with the job's token.
    env: { KO_DOCKER_REPO: "ko.local" },
  };
}

export function makeHelmSteps(options: Options): WorkflowStep[] {
  return options.usesHelm ? [{ uses: otherAction(options, "helm"), with: { version: `v${testedVersions.helm}` } }] : [];
}

interface GoSetup {
  /** Conditions. */
  isUsed: string;
  isCached: string;
  version: string;
  /** Parts of the cache's key. */
  builds: string;
  more: string[];
}

export function makeGoSteps(options: Options, { isUsed, isCached, version, builds, more }: GoSetup): WorkflowStep[] {
  const found = (name: string): string => expression(`steps.go.outputs.${name}`);
  return [
    { id: "setup-go", if: isUsed, uses: otherAction(options, "go"), with: { "go-version": version, cache: false } },
    {
      name: "Find Go's caches",
      id: "go",
      if: isCached,
      env: {
        STEM: ["go", ...["runner.os", "runner.arch", "steps.setup-go.outputs.go-version"].map(expression)].join("-"),
        BUILDS: builds,
      },
      run: String.raw`printf 'build=%s\nmodules=%s\nany=%s\nalike=%s\n' \
  "$(go env GOCACHE)" "$(go env GOMODCACHE)" "$STEM" "$STEM-$BUILDS" >>"$GITHUB_OUTPUT"
`,
    },
    {
      if: isCached,
      uses: otherAction(options, "cache"),
      with: {
        path: `${found("build")}\n${found("modules")}\n`,
        key: [
          found("alike"),
          ...more,
          expression("hashFiles('**/go.mod', '**/go.sum', '**/slipway*.yaml', '**/slipway*.yml')"),
        ].join("-"),
        "restore-keys": `${found("alike")}-\n${found("any")}-\n`,
      },
    },
  ];
}

// The steps that install the tools that a job's stages use.
import type { Stage } from "@slipway/pipeline";
import { otherAction } from "./actions.ts";
import { type Options, testedVersions } from "./options.ts";
import { planned, planSays } from "./stage-steps.ts";
import { expression, type WorkflowStep } from "./yaml.ts";

/** `isCrossBuild` says that the job always compiles every platform, as a release does. */
export function makeToolSteps(options: Options, stages: readonly Stage[], isCrossBuild: boolean): WorkflowStep[] {
  const { dialect } = options;
  const has = (step: Stage["step"]): boolean => stages.some((stage) => stage.step === step);
  const usesKo = options.usesKo && has("image-publish");
  const terraform = {
    if: planSays("uses-terraform"),
    uses: otherAction(options, dialect),
    with: { [`${dialect}_version`]: options.terraformVersion, [`${dialect}_wrapper`]: false },
  };
  const ko = {
    if: planSays("image-publish"),
    uses: otherAction(options, "ko"),
    with: { version: `v${testedVersions.ko}` },
    // Without it, the action logs in to ghcr.io with the job's token.
    env: { KO_DOCKER_REPO: "ko.local" },
  };
  return [
    ...(usesKo || stages.some(({ usesGo }) => usesGo) ? makeGoSteps(options, isCrossBuild) : []),
    ...(stages.some(({ usesTerraform }) => usesTerraform) ? [terraform] : []),
    ...(has("operator-deploy") ? makeHelmSteps(options).map((step) => ({ if: planSays("deploys"), ...step })) : []),
    ...(usesKo ? [ko] : []),
  ];
}

export function makeHelmSteps(options: Options): WorkflowStep[] {
  return options.usesHelm ? [{ uses: otherAction(options, "helm"), with: { version: `v${testedVersions.helm}` } }] : [];
}

function makeGoSteps(options: Options, isCrossBuild: boolean): WorkflowStep[] {
  const found = (name: string): string => expression(`steps.go.outputs.${name}`);
  return [
    {
      id: "setup-go",
      if: planSays("uses-go"),
      uses: otherAction(options, "go"),
      with: { "go-version": planned("go-version"), cache: false },
    },
    {
      name: "Find Go's caches",
      id: "go",
      if: planSays("go-cache"),
      // A cache never changes once it is saved, so its key says what was compiled into it. Only a release and a
      // deploy to staging compile every platform, so a release starts from the last cache of one of those.
      env: {
        STEM: ["go", ...["runner.os", "runner.arch", "steps.setup-go.outputs.go-version"].map(expression)].join("-"),
        BUILDS: options.parts.includes("provider")
          ? `release-${isCrossBuild ? "true" : planned("provider-publish")}-provider-${planned("provider-build")}`
          : "operator",
      },
      run: String.raw`printf 'build=%s\nmodules=%s\nany=%s\nalike=%s\n' \
  "$(go env GOCACHE)" "$(go env GOMODCACHE)" "$STEM" "$STEM-$BUILDS" >>"$GITHUB_OUTPUT"
`,
    },
    {
      if: planSays("go-cache"),
      uses: otherAction(options, "cache"),
      with: {
        path: `${found("build")}\n${found("modules")}\n`,
        key: [
          found("alike"),
          ...(options.parts.includes("crds") ? [planned("crd-generate")] : []),
          expression("hashFiles('**/go.mod', '**/go.sum', '**/slipway*.yaml', '**/slipway*.yml')"),
        ].join("-"),
        "restore-keys": `${found("alike")}-\n${found("any")}-\n`,
      },
    },
  ];
}

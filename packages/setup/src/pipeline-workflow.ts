// The reusable workflow, .github/workflows/pipeline.yml: the frame around the stages.
import { partNames } from "@slipway/forge";
import { makeStageSteps, outputOf, planSays } from "./stage-steps.ts";
import { expression, pinned, renderWorkflow, type With, type WorkflowStep } from "./workflow-yaml.ts";

const text = (description: string, value = ""): object => ({ description, type: "string", default: value });
const checkbox = (description: string, value: boolean): object => ({ description, type: "boolean", default: value });
const input = (name: keyof typeof callInputs): string => expression(`inputs.${name}`);

const callInputs = {
  environment: text("The environment to deploy to. Without one, only the checks that need no secrets run."),
  "runs-on": text("The label of runners that can reach the cluster and the registries.", "ubuntu-latest"),
  version: text("The provider's version, or patch, minor or major. Without one, nothing is published."),
  tag: text("The image's tag. The default is the commit."),
  base: text("The merge base of a pull request. Its CRDs are compared with that commit."),
  crds: checkbox("Ship the CRDs.", true),
  operator: checkbox("Ship the operator.", true),
  provider: checkbox("Ship the provider.", true),
  examples: checkbox("Run the examples.", true),
  "allow-crd": text("Breaking CRD changes to accept."),
  "allow-provider": text("Breaking provider changes to accept."),
  "allow-local-state": checkbox("Apply examples that have no backend, although their state is lost.", false),
  "check-targets": checkbox("Try the credentials for the cluster, the registries and the bucket first.", false),
  "dry-run": checkbox("Only say what would change.", false),
  note: text("A sentence for the top of the report."),
};

/** Every way in which this workflow differs from `pipeline` with its defaults. docs/workflows.md gives the reasons. */
const planSettings: With = {
  "checks-only": expression("inputs.environment == ''"),
  // Otherwise a `version` in slipway.yaml would publish.
  publish: expression("inputs.version != ''"),
  "check-targets": input("check-targets"),
  parallel: false,
  "cross-build": "release",
  "allow-no-examples": true,
};
const stageSettings: With = { check: true, baseline: "cluster" };

const secret = (name: string): string => expression(`secrets.${name}`);
const releaseSecret = (name: string): string => expression(`${planSays("provider-publish")} && secrets.${name} || ''`);

const credentials = {
  kubeconfig: secret("KUBECONFIG"),
  "registry-username": expression("vars.REGISTRY_USERNAME"),
  "registry-password": secret("REGISTRY_PASSWORD"),
  "pull-username": expression("vars.PULL_USERNAME"),
  "pull-password": secret("PULL_PASSWORD"),
  "terraform-env": secret("TERRAFORM_ENV"),
  "gpg-private-key": secret("GPG_PRIVATE_KEY"),
  "gpg-passphrase": secret("GPG_PASSPHRASE"),
  s3cfg: releaseSecret("S3CFG"),
};

const secretNames = Object.values(credentials).flatMap((value) => /secrets\.(\w+)/.exec(value)?.[1] ?? []);

const checkout: WorkflowStep = {
  uses: pinned.checkout,
  with: { "fetch-depth": 0, "persist-credentials": false },
};

const plan: WorkflowStep = {
  id: "plan",
  uses: "$/actions/pipeline-plan",
  with: {
    parts: partNames.map((part) => `${part}=${input(part)}`).join(", "),
    version: input("version"),
    tag: input("tag"),
    "merge-base": input("base"),
    ...planSettings,
  },
};

const planned = (id: Parameters<typeof planSays>[0]): string => expression(outputOf("plan", id));

const setUpTools: WorkflowStep[] = [
  {
    id: "setup-go",
    uses: pinned.setupGo,
    with: { "go-version-file": `${expression("env.SLIPWAY_WORKING_DIRECTORY")}/go.mod`, cache: false },
  },
  {
    name: "Find Go's caches",
    id: "go",
    // A cache never changes once it is saved, so its key says what was compiled into it. Only a release compiles
    // every platform, so when the modules change, a release starts from the cache of the last release.
    env: {
      STEM: ["go", ...["runner.os", "runner.arch", "steps.setup-go.outputs.go-version"].map(expression)].join("-"),
      BUILDS: `release-${planned("provider-publish")}-provider-${planned("provider-build")}`,
    },
    run: String.raw`printf 'build=%s\nmodules=%s\nany=%s\nalike=%s\n' \
  "$(go env GOCACHE)" "$(go env GOMODCACHE)" "$STEM" "$STEM-$BUILDS" >>"$GITHUB_OUTPUT"
`,
  },
  {
    uses: pinned.cache,
    with: {
      path: `${expression("steps.go.outputs.build")}\n${expression("steps.go.outputs.modules")}\n`,
      key: [
        expression("steps.go.outputs.alike"),
        planned("crd-generate"),
        expression("hashFiles('**/go.mod', '**/go.sum', '**/slipway*.yaml', '**/slipway*.yml')"),
      ].join("-"),
      "restore-keys": `${expression("steps.go.outputs.alike")}-\n${expression("steps.go.outputs.any")}-\n`,
    },
  },
  {
    if: planSays("uses-terraform"),
    uses: pinned.setupTerraform,
    with: { terraform_wrapper: false },
  },
];

const report: WorkflowStep = {
  if: "always()",
  uses: "$/actions/report",
  with: { "github-token": expression("github.token"), steps: expression("toJSON(steps)"), note: input("note") },
};

export async function makePipelineWorkflow(): Promise<string> {
  const stages = await makeStageSteps({
    settings: { ...stageSettings, tag: input("tag"), "allow-local-state": input("allow-local-state") },
    credentials,
  });
  const ship = {
    "runs-on": input("runs-on"),
    environment: input("environment"),
    concurrency: { group: `slipway-${expression("inputs.environment || github.run_id")}`, "cancel-in-progress": false },
    outputs: {
      version: expression(outputOf("provider-version", "version")),
      "image-ref": expression(outputOf("image-publish", "image-ref")),
    },
    env: {
      SLIPWAY_ENVIRONMENT: input("environment"),
      SLIPWAY_DRY_RUN: input("dry-run"),
      SLIPWAY_ALLOW_CRD: input("allow-crd"),
      SLIPWAY_ALLOW_PROVIDER: input("allow-provider"),
    },
    steps: [checkout, plan, ...setUpTools, ...stages, report],
  };
  const call = {
    inputs: callInputs,
    secrets: Object.fromEntries(secretNames.map((name) => [name, { required: false }])),
    outputs: {
      version: { description: "The provider's version.", value: expression("jobs.ship.outputs.version") },
      "image-ref": {
        description: "The image, as repository:tag@digest.",
        value: expression("jobs.ship.outputs.image-ref"),
      },
    },
  };
  return renderWorkflow({
    name: "Pipeline",
    on: { workflow_call: call },
    env: { SLIPWAY_WORKING_DIRECTORY: "." },
    jobs: { ship },
  });
}

import { readFile } from "node:fs/promises";
import { type Document, isMap, parseDocument, stringify, visit } from "yaml";
import { type Part, partNames } from "@slipway/forge";
import { mark, usualFile, type WorkflowName, workflowNames } from "./workflow-files.ts";

/** The bundler copies these into dist/. */
const workflowSources: Record<WorkflowName, URL> = {
  pipeline: new URL("../../../.github/workflows/pipeline.yml", import.meta.url),
  "pr-deploy": new URL("../../../.github/workflows/pr-deploy.yml", import.meta.url),
  release: new URL("../../../.github/workflows/release.yml", import.meta.url),
};

export interface Adaptation {
  /** `OWNER/REPO@REF`, perhaps as a URL. */
  actions: string;
  /** The workflows' folder and the project's, from the repository's root. */
  workflows: string;
  folder: string;
  files: Record<WorkflowName, string>;
  defaultBranch: string;
  runsOn: string;
  parts: Part[];
}

/** Each as its file's name and its text. */
export async function makeStarterWorkflows(adaptation: Adaptation): Promise<[string, string][]> {
  return Promise.all(
    workflowNames.map(async (name) => [
      adaptation.files[name],
      adapt(name, await readFile(workflowSources[name], "utf8"), adaptation),
    ]),
  );
}

function adapt(name: WorkflowName, source: string, adaptation: Adaptation): string {
  const { actions, workflows, folder, files, defaultBranch, runsOn, parts } = adaptation;
  const [repository = "", ref = ""] = actions.split("@");
  const document = parseDocument(
    source
      .replace(/^(#.*\n)+/, "")
      .replace(/\$\/(actions\/[a-z-]+)/g, (_, path: string) => `${repository}/${path}@${ref}`)
      .replaceAll("$/.github/workflows/pipeline.yml", () => `./${workflows}/${files.pipeline}`),
  );
  const replace = (path: (string | number)[], value: unknown): void => {
    if (document.hasIn(path)) document.setIn(path, value);
  };
  // The forge lists workflows by name, and the file that took the usual place probably has the usual name too.
  if (files[name] !== usualFile(name)) replace(["name"], `${String(document.get("name"))} (Slipway)`);
  for (const job of ["changes", "branch"]) if (document.hasIn(["jobs", job])) document.deleteIn(["jobs", job, "if"]);
  replace(["on", "pull_request", "branches", 0], defaultBranch);
  replace(["env", "DEFAULT_BRANCH"], defaultBranch);
  replace(["env", "SLIPWAY_WORKING_DIRECTORY"], folder);
  for (const job of ["deploy", "release"]) replace(["jobs", job, "with", "runs-on"], runsOn);
  replace(["jobs", "bump", "runs-on"], runsOn);
  for (const part of partNames) replace(["on", "workflow_call", "inputs", part, "default"], parts.includes(part));
  if (name !== "pipeline") leaveOutOtherParts(document, parts);
  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return `${mark}. With --overwrite, it replaces this file.\n${text}`;
}

/** What the Release form asks about each part, besides whether to ship it. */
const questions: Record<Part, string[]> = {
  crds: ["allow-crd"],
  operator: ["tag"],
  provider: ["version", "allow-provider"],
  examples: ["allow-local-state"],
};

/** Takes out the inputs and secrets of parts that the repository lacks. pipeline.yml has defaults for them all. */
function leaveOutOtherParts(document: Document, parts: Part[]): void {
  const lacking = partNames.filter((part) => !parts.includes(part));
  const inputs = lacking.flatMap((part) => [part, ...questions[part]]);
  const wanted = secretsToSet(parts).map(([, name]) => name);
  const isUnused = (value: unknown): boolean => !wanted.some((name) => String(value).includes(`secrets.${name} `));
  const remove = (path: string[], isRemoved: (key: string, value: unknown) => boolean): void => {
    const map = document.getIn(path);
    if (!isMap(map)) return;
    map.items = map.items.filter(({ key, value }) => !isRemoved(String(key), value));
    if (map.items.length === 0) document.deleteIn(path);
  };
  remove(["on", "workflow_dispatch", "inputs"], (key) => inputs.includes(key));
  for (const job of ["deploy", "fork", "release"]) {
    remove(["jobs", job, "with"], (key) => inputs.includes(key));
    remove(["jobs", job, "secrets"], (_, value) => isUnused(value));
  }
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === "string")
        node.value = node.value.replace(/\binputs\.([\w-]+)/g, (all, input: string) =>
          inputs.includes(input) ? "false" : all,
        );
    },
  });
}

const examplesOf: [Part, string, string][] = [
  ["operator", "image", "harbor.example.com/acme/operator"],
  ["operator", "pull-secret", "registry-auth"],
  ["provider", "provider", "registry.example.com/acme/demo"],
  ["provider", "bucket", "terraform-registry"],
  ["provider", "s3-endpoint", "https://s3.example.com"],
];

/** A setting that is not known is written as a comment, for the user to fill in. */
export function makeStarterSettings(
  settings: Record<string, string | undefined>,
  parts: Part[],
): { text: string; open: string[] } {
  const open = examplesOf.filter(([part, name]) => parts.includes(part) && settings[name] === undefined);
  const known = { ...(parts.length < partNames.length && { parts }), ...settings };
  const lines = [
    stringify(known).replace(/^\{\}\n/, ""),
    ...open.map(([, name, example]) => `# ${name}: ${example}\n`),
  ];
  return {
    text: `# Slipway's settings. slipway STEP --help describes each. Secrets do not go here.\n${lines.join("")}`,
    open: open.map(([, name]) => name),
  };
}

const secrets: [Part[], string, string, string][] = [
  [
    ["crds", "operator"],
    "secret",
    "STAGING_KUBECONFIG",
    "The staging cluster's kubeconfig, which pull requests deploy with",
  ],
  [["crds", "operator"], "secret", "PRODUCTION_KUBECONFIG", "The production cluster's kubeconfig"],
  [["operator"], "variable", "REGISTRY_USERNAME", "The user who pushes the image, to IMAGE and to IMAGE-pr"],
  [["operator"], "secret", "REGISTRY_PASSWORD", "That user's password or token"],
  [
    ["operator"],
    "variable",
    "PULL_USERNAME",
    "The user that the cluster pulls with, if Slipway creates the pull secret",
  ],
  [["operator"], "secret", "PULL_PASSWORD", "That user's password or token"],
  [["provider"], "secret", "GPG_PRIVATE_KEY", "The signing key. `slipway keygen` creates one"],
  [["provider"], "secret", "GPG_PASSPHRASE", "The key's passphrase, if it has one"],
  [["provider"], "secret", "S3CFG", "The bucket's .s3cfg"],
  [
    ["examples"],
    "secret",
    "STAGING_TERRAFORM_ENV",
    "KEY=VALUE lines for the provider in staging, such as its API token",
  ],
  [["examples"], "secret", "PRODUCTION_TERRAFORM_ENV", "The same for production"],
];

/** Each as its kind, name and use. */
export function secretsToSet(parts: Part[]): string[][] {
  return secrets.filter(([needing]) => needing.some((part) => parts.includes(part))).map(([, ...row]) => row);
}

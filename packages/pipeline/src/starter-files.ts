import { readFile } from "node:fs/promises";
import { parseDocument, stringify } from "yaml";
import { type Part, partNames } from "./parts.ts";

/** The bundler copies these into dist/. */
const workflowSources = {
  "pipeline.yml": new URL("../../../.github/workflows/pipeline.yml", import.meta.url),
  "pr-deploy.yml": new URL("../../../.github/workflows/pr-deploy.yml", import.meta.url),
  "release.yml": new URL("../../../.github/workflows/release.yml", import.meta.url),
};

export interface Adaptation {
  /** `OWNER/REPO@REF`, perhaps as a URL. */
  actions: string;
  /** The workflows' folder and the project's, from the repository's root. */
  workflows: string;
  folder: string;
  defaultBranch: string;
  runsOn: string;
  parts: Part[];
}

export async function starterWorkflows(adaptation: Adaptation): Promise<[string, string][]> {
  return Promise.all(
    Object.entries(workflowSources).map(async ([name, source]) => [
      name,
      adapt(await readFile(source, "utf8"), adaptation),
    ]),
  );
}

function adapt(source: string, { actions, workflows, folder, defaultBranch, runsOn, parts }: Adaptation): string {
  const [repository = "", ref = ""] = actions.split("@");
  const document = parseDocument(
    source
      .replace(/^(#.*\n)+/, "")
      .replace(/\$\/(actions\/[a-z-]+)/g, (_, path: string) => `${repository}/${path}@${ref}`)
      .replaceAll("$/.github/workflows/", () => `./${workflows}/`),
  );
  const replace = (path: (string | number)[], value: unknown): void => {
    if (document.hasIn(path)) document.setIn(path, value);
  };
  replace(["on", "pull_request", "branches", 0], defaultBranch);
  replace(["env", "DEFAULT_BRANCH"], defaultBranch);
  replace(["env", "SLIPWAY_WORKING_DIRECTORY"], folder);
  for (const job of ["deploy", "release"]) replace(["jobs", job, "with", "runs-on"], runsOn);
  replace(["jobs", "bump", "runs-on"], runsOn);
  for (const part of partNames) {
    for (const trigger of ["workflow_call", "workflow_dispatch"])
      replace(["on", trigger, "inputs", part, "default"], parts.includes(part));
  }
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

const examplesOf: [Part, string, string][] = [
  ["operator", "image", "harbor.example.com/acme/operator"],
  ["operator", "pull-secret", "registry-auth"],
  ["provider", "provider", "registry.example.com/acme/demo"],
  ["provider", "bucket", "terraform-registry"],
  ["provider", "s3-endpoint", "https://s3.example.com"],
];

/** A setting that is not known stands as a comment, to fill in. */
export function starterSettings(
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
  [["operator"], "variable", "REGISTRY_USERNAME", "Who pushes the image, to its repository and to the same with -pr"],
  [["operator"], "secret", "REGISTRY_PASSWORD", "That user's password or token"],
  [["operator"], "variable", "PULL_USERNAME", "Who the cluster pulls as, if Slipway is to make the pull secret"],
  [["operator"], "secret", "PULL_PASSWORD", "That user's password or token"],
  [["provider"], "secret", "GPG_PRIVATE_KEY", "The signing key; slipway keygen makes one"],
  [["provider"], "secret", "GPG_PASSPHRASE", "Its passphrase, if it has one"],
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

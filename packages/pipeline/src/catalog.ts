import type { Step } from "@slipway/core";

/** In the order of a release. Each step is a chunk of its own, loaded when it is used. */
const catalog = new Map<string, () => Promise<{ default: Step }>>([
  ["changes", () => import("./steps/changes.ts")],
  ["crd-generate", () => import("./steps/crd-generate.ts")],
  ["crd-check", () => import("./steps/crd-check.ts")],
  ["crd-apply", () => import("./steps/crd-apply.ts")],
  ["image-publish", () => import("./steps/image-publish.ts")],
  ["operator-deploy", () => import("./steps/operator-deploy.ts")],
  ["crd-migrate", () => import("./steps/crd-migrate.ts")],
  ["provider-version", () => import("./steps/provider-version.ts")],
  ["provider-build", () => import("./steps/provider-build.ts")],
  ["provider-check", () => import("./steps/provider-check.ts")],
  ["provider-publish", () => import("./steps/provider-publish.ts")],
  ["registry-verify", () => import("./steps/registry-verify.ts")],
  ["version-bump", () => import("./steps/version-bump.ts")],
  ["terraform-apply", () => import("./steps/terraform-apply.ts")],
  ["pull-request", () => import("./steps/pull-request.ts")],
  ["report", () => import("./steps/report.ts")],
  ["pipeline", () => import("./steps/pipeline.ts")],
  ["init", () => import("./steps/init.ts")],
  ["doctor", () => import("./steps/doctor.ts")],
  ["keygen", () => import("./steps/keygen.ts")],
]);

export const stepNames = [...catalog.keys()];

export async function loadStep(name: string): Promise<Step | undefined> {
  return (await catalog.get(name)?.())?.default;
}

export async function loadSteps(): Promise<Map<string, Step>> {
  return new Map(await Promise.all([...catalog].map(async ([name, load]) => [name, (await load()).default] as const)));
}

import { join } from "node:path";
import { CommandFailure, type Context, run, UsageError } from "@slipway/core";
import { asPlanned } from "./as-planned.ts";
import { parseManifests } from "./manifests.ts";
import { type Manifest, valueAt } from "../objects.ts";
import { parseDocuments } from "./yaml.ts";

export interface Chart {
  /** Its folder or its package. */
  path: string;
  helm: string;
  release?: string;
  namespace: string;
  values: string[];
  /** As helm's `--set` takes them. */
  settings: string[];
}

/** Runs `helm template`. `remarks` are its warnings, such as of a hook that it skips for its unknown event. */
export async function templateChart(
  context: Context,
  chart: Chart,
  args: string[],
): Promise<{ manifests: Manifest[]; remarks: string[] }> {
  const release = { name: chart.release ?? (await chartName(context, chart)), namespace: chart.namespace };
  const { stdout, remarks } = await helm(context, chart, [
    ...[
      "template",
      release.name,
      await asPlanned(context, chart.path),
      `--namespace=${release.namespace}`,
      "--include-crds",
    ],
    ...chart.values.map((file) => `--values="${file.replaceAll('"', '""')}"`),
    ...chart.settings.map((setting) => `--set=${setting}`),
    ...args,
  ]);
  // helm names the template above each document.
  const [, ...parts] = stdout.split(/^---\r?\n# Source: [^/\n]*\/(.*)$/m);
  const manifests = parts.flatMap((source, index) =>
    index % 2 === 0 ? parseManifests(parts[index + 1] ?? "", join(chart.path, source)) : [],
  );
  return { manifests: manifests.map((one) => ({ ...one, release })), remarks };
}

export async function chartName(context: Context, chart: Chart): Promise<string> {
  const { stdout } = await helm(context, chart, ["show", "chart", chart.path]);
  return String(valueAt(parseDocuments(stdout)[0], "name"));
}

/** helm says the first of every chart with CRDs, and the second after every error. */
const isOfUse = (line: string): boolean => !/contains CRDs\. Rendering may fail|^Use --debug/.test(line);

async function helm(
  context: Context,
  { helm: program, path }: Chart,
  args: string[],
): Promise<{ stdout: string; remarks: string[] }> {
  // These would outrank the kubeconfig.
  const env = Object.fromEntries(
    Object.keys(context.env).flatMap((name) => (name.startsWith("HELM_KUBE") ? [[name, undefined]] : [])),
  );
  try {
    const remarks: string[] = [];
    const onLine = (line: string): void => void remarks.push(line);
    const { stdout } = await run(context, {
      program,
      args,
      env,
      credentials: ["aws", "actions"],
      capture: true,
      onLine,
    });
    return { stdout, remarks: remarks.filter(isOfUse) };
  } catch (error) {
    if (!(error instanceof CommandFailure)) throw error;
    // The failure's own message has the arguments, and with them the values.
    const evidence = error.lines.filter(isOfUse).join("\n");
    const fix = evidence.includes("missing in charts/") ? `Run this first: helm dependency build ${path}` : undefined;
    throw new UsageError({ message: "helm cannot render this chart.", file: path, fix, evidence });
  }
}

import { type Context, findTool, gather, listed, UsageError, type Values } from "@slipway/core";
import { type Chart, chartAt, type Cluster, type Manifest, readManifests, renderChart } from "@slipway/kube";
import { helmRelease, helmSet, helmValues, namespace } from "../inputs/cluster.ts";

export const chartInputs = { namespace, helmValues, helmSet, helmRelease };

type Inputs = Values<typeof chartInputs>;

/** What can be had of the manifests without a cluster. A chart is rendered for one. */
export interface Sources {
  written: Manifest[];
  charts: { path: string; helm: string }[];
}

export async function readSources(context: Context, paths: string[], inputs: Inputs): Promise<Sources> {
  const charts = [...new Set(paths.flatMap((path) => chartAt(path) ?? []))];
  const files = paths.filter((path) => !chartAt(path));
  const given = Object.entries({
    "helm-values": inputs.helmValues[0],
    "helm-set": inputs.helmSet[0],
    "helm-release": inputs.helmRelease,
  }).flatMap(([name, value]) => (value ? [name] : []));
  if (given.length > 0 && charts.length === 0)
    throw new UsageError({
      message: `${listed(given)} ${given.length > 1 ? "are" : "is"} set, but manifests names no Helm chart.`,
      fix: "A chart is a folder with a Chart.yaml, or a .tgz file.",
    });
  return {
    written: files.length > 0 ? await readManifests(context, files) : [],
    charts: await gather(
      charts.map(async (path) => ({
        path,
        helm: await findTool("helm", context, `Install helm, which renders ${path}.`),
      })),
    ),
  };
}

export function chartWith(chart: Sources["charts"][number], inputs: Inputs, defaultNamespace: string): Chart {
  const { helmRelease: release, helmValues: values, helmSet: settings, namespace = defaultNamespace } = inputs;
  return { ...chart, release, namespace, values, settings };
}

export async function renderSources(
  cluster: Cluster,
  { written, charts }: Sources,
  inputs: Inputs,
  isForCrds = false,
): Promise<Manifest[]> {
  const rendered = await gather(
    charts.map((chart) => renderChart(cluster, chartWith(chart, inputs, cluster.defaultNamespace), isForCrds)),
  );
  const manifests = [...written, ...rendered.flat()];
  if (manifests.length === 0)
    throw new UsageError({ message: "With these values, the chart has no Kubernetes object.", file: charts[0]?.path });
  return manifests;
}

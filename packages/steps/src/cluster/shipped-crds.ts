// The manifests often hold the CRDs too, with more in them: kustomize adds the conversion webhook, and gives its Service
// its final name. All steps use that one, so that they never undo each other's work.
import { isDeepStrictEqual } from "node:util";
import { gather, lenient, lookUp, problemsOf, UsageError, type Values } from "@slipway/core";
import { type CrdManifest, crdsAmong } from "@slipway/crd";
import {
  addressOf,
  type Cluster,
  converterOf,
  isKind,
  type Manifest,
  readManifestFiles,
  serviceIsMissing,
} from "@slipway/kube";
import { manifests, namespace } from "../inputs/cluster.ts";
import { chartInputs, readSources, renderSources } from "./operator-manifests.ts";

export const manifestInputs = { manifests: lenient(manifests), ...chartInputs, namespace: lenient(namespace) };

type Inputs = Values<typeof manifestInputs>;

/** Nothing, with a warning, if they cannot be read: a step for CRDs works without them. */
export async function manifestsIfAny(cluster: Cluster, inputs: Inputs): Promise<Manifest[]> {
  const { context } = cluster;
  try {
    if (inputs.manifests)
      return await renderSources(cluster, await readSources(context, inputs.manifests, inputs), inputs, true);
    if (lookUp("manifests", context.sources)) throw new UsageError("manifests names a path that does not exist.");
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const reasons = problemsOf(error).map(({ message, evidence }) => [message, evidence].filter(Boolean).join(" "));
    context.log.warn(
      `The manifests cannot be read, so it is not known whether they hold these CRDs in another form: ${reasons.join(" ")}`,
    );
  }
  return [];
}

export async function shippedCrds(
  cluster: Cluster,
  definitions: CrdManifest[],
  inputs: Inputs,
): Promise<CrdManifest[]> {
  const all = await manifestsIfAny(cluster, inputs);
  const shipped = await asInManifests(definitions, all, inputs.manifests ?? []);
  const warn = async ({ object, file }: CrdManifest): Promise<void> => {
    const converter = converterOf(object);
    const isDeclared = all.some(
      (one) => isKind(one.object, "", "Service") && one.object.metadata.name === converter?.service?.name,
    );
    if (converter && !isDeclared && (await serviceIsMissing(cluster, converter)))
      cluster.context.log.warn(
        `${object.metadata.name} is converted by ${addressOf(converter)}, which is neither in the cluster nor in the manifests. If kustomize renames it, set manifests to the folder that is deployed, such as config/default.`,
        { file },
      );
  };
  await gather(shipped.map(warn));
  return shipped;
}

/** Throws for a copy in the manifests that has fallen behind. */
async function asInManifests(definitions: CrdManifest[], all: Manifest[], paths: string[]): Promise<CrdManifest[]> {
  const twins = crdsAmong(all);
  const choose = async (definition: CrdManifest): Promise<CrdManifest> => {
    const { metadata, spec } = definition.object;
    const twin = twins.find(({ object }) => object.metadata.name === metadata.name);
    if (!twin || isDeepStrictEqual(twin.object.spec.versions, spec.versions)) return twin ?? definition;
    // A kustomize patch may change a schema on purpose.
    if ((await readManifestFiles(paths)).some(({ file }) => file === definition.file)) return twin;
    throw new UsageError({
      message: `The manifests hold another ${metadata.name} than ${definition.file ?? "crds"} does: its versions or schemas differ, so operator-deploy would undo this one.`,
      fix: "Bring the copy in the manifests up to date, or remove it there. If that copy is the right one, set crds to it.",
      file: twin.file,
    });
  };
  return gather(definitions.map(choose));
}

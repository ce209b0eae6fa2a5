import { type Context, count, describeIssues, listed, silence, UsageError } from "@slipway/core";
import { type Crd, isCrd, type Manifest, readManifests } from "@slipway/kube";
import * as z from "zod";

export interface CrdManifest extends Manifest {
  object: Crd;
}

const outline = z.object({
  apiVersion: z.literal("apiextensions.k8s.io/v1"),
  spec: z.object({
    group: z.string(),
    scope: z.string(),
    names: z.object({ kind: z.string(), plural: z.string() }),
    versions: z.array(z.object({ name: z.string(), served: z.boolean(), storage: z.boolean() })),
  }),
});

/**
 * The CRDs among some manifests. Only the fields that Slipway reads are checked here. The server validates the rest.
 */
export function crdsAmong(manifests: Manifest[]): CrdManifest[] {
  const crds = manifests.filter(({ object }) => isCrd(object));
  const problems = crds.flatMap(({ object, file }) => {
    const { error } = outline.safeParse(object);
    return error ? [{ message: `The CRD ${object.metadata.name} is malformed: ${describeIssues(error)}.`, file }] : [];
  });
  if (problems.length > 0) throw new UsageError(problems);
  return crds as CrdManifest[];
}

export async function readCrds(context: Context, paths: string[]): Promise<CrdManifest[]> {
  const manifests = await readManifests(context, paths);
  const crds = crdsAmong(manifests);
  if (crds.length === 0) throw new UsageError(`There is no CustomResourceDefinition in ${listed(paths, "or")}.`);
  if (crds.length < manifests.length)
    context.log.info(
      `Skipped ${count(manifests.length - crds.length, "object that is not a CRD", "objects that are not CRDs")}.`,
    );
  return crds;
}

/** Returns none if the CRDs cannot be read, for example before they are generated for the first time. */
export function readCrdsIfAny(context: Context, paths: string[] = []): Promise<CrdManifest[]> {
  return readCrds({ ...context, log: silence }, paths).catch(() => []);
}

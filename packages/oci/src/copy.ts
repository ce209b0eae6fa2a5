import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { Failure } from "@slipway/core";
import { digestOf, type Manifest } from "./formats.ts";
import { fetchManifest } from "./manifests.ts";
import { pushFrom } from "./push.ts";
import type { Registry } from "./registry.ts";

/** A manifest whose bytes are proven to have this digest. */
export async function fetchExactManifest(registry: Registry, digest: string): Promise<Manifest> {
  const manifest = await fetchManifest(registry, digest);
  if (!manifest) throw missingPart(registry, digest);
  if (digestOf(manifest.bytes) === digest) return manifest;
  throw new Failure(`${registry.repository.name} serves a manifest for ${digest} that has a different digest.`);
}

/**
 * Copies all that a manifest refers to, byte for byte, and returns the manifest, which a tag then publishes. The target
 * checks each blob against its digest.
 */
export async function copyContent(source: Registry, target: Registry, digest: string): Promise<Manifest> {
  const { mediaType, bytes } = await fetchExactManifest(source, digest);
  const folder = await mkdtemp(join(source.context.scratch, "copy-"));
  return pushFrom(
    target,
    { mediaType, digest, size: bytes.length },
    {
      readManifest: async (part) =>
        part.digest === digest ? bytes : (await fetchExactManifest(source, part.digest)).bytes,
      async findBlob(blob) {
        const saveTo = join(folder, blob.digest.replace(":", "-"));
        const reply = await source.withRetries(() => source.find(`blobs/${blob.digest}`, { method: "GET", saveTo }));
        if (!reply) throw missingPart(source, blob.digest);
        return saveTo;
      },
    },
  );
}

function missingPart({ repository }: Registry, digest: string): Failure {
  return new Failure({
    message: `${repository.name} does not have ${digest}, which is a part of the image.`,
    fix: "A retention rule of the registry may have removed it. Build and test the commit again.",
  });
}

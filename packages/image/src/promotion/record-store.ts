import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { Failure, jsonOf } from "@slipway/core";
import { BadStatus, errorTextOf } from "@slipway/http";
import {
  addBlob,
  addManifest,
  fetchManifest,
  isWithheld,
  manifestSchema,
  meansImmutable,
  mediaTypes,
  pushContent,
  putManifest,
  type Registry,
} from "@slipway/oci";
import { parseRecord, type PassRecord, recordMediaType, recordTag } from "./record-format.ts";

const mostRecordBytes = 1024 * 1024;

/** `damaged` if the tag holds something else than this record. */
export async function readRecord(
  registry: Registry,
  environment: string,
  commit: string,
): Promise<PassRecord | "damaged" | undefined> {
  const tag = recordTag(environment, commit);
  const manifest = await fetchManifest(registry, tag).catch((error: unknown) => {
    if (!isWithheld(error)) throw error;
    throw new Failure({
      message: `Harbor does not serve the record ${registry.repository.name}:${tag} (412).`,
      fix: "The project serves only what is signed or scanned. Sign the record, or keep this environment's images in a project without that rule.",
    });
  });
  if (!manifest) return undefined;
  const { config } = manifestSchema.safeParse(jsonOf(manifest.bytes.toString())).data ?? {};
  if (!config) return "damaged";
  const call = { method: "GET", maxBytes: mostRecordBytes } as const;
  const reply = await registry.withRetries(() => registry.find(`blobs/${config.digest}`, call));
  return (reply && parseRecord(reply.body.toString(), { environment, commit })) ?? "damaged";
}

/** The record is the config, which is how registries know an artifact's type. Some also want a layer, so it is that too. */
export async function writeRecord(registry: Registry, record: PassRecord): Promise<void> {
  const folder = await mkdtemp(join(registry.context.scratch, "record-"));
  const blob = await addBlob(folder, recordMediaType, [Buffer.from(JSON.stringify(record))]);
  const root = await addManifest(folder, mediaTypes.manifest, {
    config: blob,
    layers: [blob],
    annotations: {
      "org.opencontainers.image.created": record.time,
      "org.opencontainers.image.revision": record.commit,
    },
  });
  const tag = recordTag(record.environment, record.commit);
  const manifest = await pushContent(registry, { folder, root });
  try {
    await putManifest(registry, tag, manifest);
  } catch (error) {
    if (!(error instanceof BadStatus) || error.reply.status >= 500) throw error;
    // An earlier attempt may have succeeded, with its response lost.
    if (saysTheSame(await readRecord(registry, record.environment, record.commit), record)) return;
    throw new Failure({
      message: `${registry.repository.registry} refused the record ${tag} (${error.reply.status}).`,
      evidence: errorTextOf(error.reply),
      fix: meansImmutable(error.reply)
        ? "The commit has a different record already. Exempt passed-* from the registry's immutability rule."
        : `The registry must accept OCI artifacts of the type ${recordMediaType}.`,
    });
  }
}

/** Whether the stored record makes the new one needless. */
export function saysTheSame(stored: PassRecord | "damaged" | undefined, { digest, checks }: PassRecord): boolean {
  return typeof stored === "object" && stored.digest === digest && checks.every((one) => stored.checks.includes(one));
}

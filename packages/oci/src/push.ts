import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { Failure, gather } from "@slipway/core";
import pLimit from "p-limit";
import { blobPath, type LocalImage } from "./layout.ts";
import { putManifest } from "./manifests.ts";
import { decode, type Descriptor, type Manifest, manifestSchema } from "./formats.ts";
import type { Registry } from "./registry.ts";

const parallelUploads = 4;
/** A registry sends nothing while it moves a large layer into its store. */
const uploadTimeoutMs = 300_000;

/** Sends all that the image's top manifest refers to, and returns that manifest, which a tag then publishes. */
export async function pushContent(registry: Registry, { folder, root }: LocalImage): Promise<Manifest> {
  const bytes = await readFile(blobPath(folder, root.digest));
  const { manifests, config, layers } = decode(bytes, manifestSchema, "The builder's manifest");
  // One platform after the other, so that a layer which they share is sent once.
  for (const child of manifests ?? [])
    await putManifest(registry, child.digest, await pushContent(registry, { folder, root: child }));

  const blobs = new Map([...(config ? [config] : []), ...(layers ?? [])].map((blob) => [blob.digest, blob]));
  const limit = pLimit(parallelUploads);
  await gather(
    [...blobs.values()].map((blob) => limit(() => registry.withRetries(() => pushBlob(registry, folder, blob)))),
  );
  return { mediaType: root.mediaType, bytes };
}

export async function beginUpload(registry: Registry): Promise<URL> {
  const { headers, request } = await registry.request("blobs/uploads/", { method: "POST" });
  if (!headers.location)
    throw new Failure(`${registry.repository.registry} started an upload, but sent no Location header.`);
  return new URL(headers.location, request.url);
}

async function pushBlob(registry: Registry, folder: string, { digest, size }: Descriptor): Promise<void> {
  if (await registry.find(`blobs/${digest}`, { method: "HEAD" })) return;
  const upload = await beginUpload(registry);
  // Appended as text: the query may be signed, so its encoding must not change.
  upload.search += `${upload.search ? "&" : ""}digest=${encodeURIComponent(digest)}`;
  await registry.request(upload, {
    method: "PUT",
    headers: { "content-type": "application/octet-stream", "content-length": String(size) },
    body: () => createReadStream(blobPath(folder, digest)),
    timeoutMs: uploadTimeoutMs,
  });
}

import { type Context, Failure, jsonOf } from "@slipway/core";
import { explainDenial } from "./denial.ts";
import { inputsLabel } from "./labels.ts";
import type { Login } from "./login.ts";
import { configSchema, digestOf, digestSchema, type Manifest, manifestSchema, mediaTypes } from "./oci.ts";
import type { Reference } from "./reference.ts";
import { type Connection, isDenial, openRegistry, type Registry } from "./registry.ts";

/** A registry answers 404 for a tag whose media type is not asked for. */
const headers = { accept: Object.values(mediaTypes).join(", ") };

/** The digest that the registry serves for a tag, or `undefined` if there is no such tag. */
export async function resolveDigest(
  context: Context,
  { repository, tag, digest }: Reference,
  login: Login | undefined,
  connection: Connection = {},
): Promise<string | undefined> {
  const registry = await openRegistry(context, repository, "pull", { ...connection, login });
  try {
    return await servedDigest(registry, tag ?? digest ?? "latest");
  } catch (error) {
    throw isDenial(error) ? new Failure(await explainDenial(registry, "pull from", error.reply)) : error;
  }
}

/** Asks with HEAD first, which Docker Hub does not count as a pull. */
export async function servedDigest(registry: Registry, name: string): Promise<string | undefined> {
  const reply = await registry.patiently(() => registry.find(`manifests/${name}`, { method: "HEAD", headers }));
  if (!reply) return undefined;
  const stated = digestSchema.safeParse(reply.headers["docker-content-digest"]).data;
  if (stated) return stated;
  const manifest = await fetchManifest(registry, name);
  return manifest && digestOf(manifest.bytes);
}

export async function fetchManifest(registry: Registry, name: string): Promise<Manifest | undefined> {
  const reply = await registry.patiently(() => registry.find(`manifests/${name}`, { method: "GET", headers }));
  return reply && { mediaType: reply.headers["content-type"] ?? mediaTypes.manifest, bytes: reply.body };
}

export async function putManifest(registry: Registry, name: string, { mediaType, bytes }: Manifest): Promise<void> {
  const call = { method: "PUT", headers: { "content-type": mediaType }, body: bytes, patienceMs: 60_000 } as const;
  await registry.patiently(() => registry.request(`manifests/${name}`, call));
}

/** The hash of the inputs that an image was built from, if Slipway built it. */
export async function inputsOfImage(registry: Registry, digest: string): Promise<string | undefined> {
  const manifest = await fetchManifest(registry, digest);
  const { manifests, config } = manifestSchema.safeParse(jsonOf(String(manifest?.bytes))).data ?? {};
  if (manifests?.[0]) return inputsOfImage(registry, manifests[0].digest);
  if (!config) return undefined;
  const reply = await registry.patiently(() => registry.find(`blobs/${config.digest}`, { method: "GET" }));
  return configSchema.safeParse(jsonOf(String(reply?.body))).data?.config?.Labels?.[inputsLabel];
}

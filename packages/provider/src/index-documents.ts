import { type Context, Failure, isRecord } from "@slipway/core";
import type { Bucket } from "./bucket.ts";
import { discoveryPath, inOrder, type ListedVersion, versionsSchema } from "./documents.ts";
import { type Keys, usualBase } from "./layout.ts";
import { documentOf, update } from "./update.ts";

/** Adds the provider service to the discovery document, beside any others. */
export function announce(context: Context, bucket: Bucket): Promise<boolean> {
  const change = (document: unknown): unknown => {
    const services = isRecord(document) ? document : {};
    return "providers.v1" in services ? undefined : { ...services, "providers.v1": usualBase };
  };
  return update(context, bucket, { key: discoveryPath, change });
}

export async function readListed(bucket: Bucket, keys: Keys): Promise<string[]> {
  return listedIn(documentOf(await bucket.get(keys.versions)), keys).map(({ version }) => version);
}

function listedIn(document: unknown, keys: Keys): ListedVersion[] {
  const parsed = versionsSchema.safeParse(document === undefined ? {} : document);
  if (parsed.success) return parsed.data.versions ?? [];
  throw new Failure({
    message: `${keys.versions} in the bucket is not a list of versions.`,
    fix: "Rebuild it with registry-verify and repair.",
  });
}

export function listVersion(
  context: Context,
  bucket: Bucket,
  keys: Keys,
  entry: ListedVersion,
  isUnsafe: boolean,
): Promise<boolean> {
  const change = (document: unknown): unknown => {
    const listed = listedIn(document, keys);
    if (listed.some(({ version }) => version === entry.version)) return undefined;
    return { ...(isRecord(document) && document), versions: inOrder([...listed, entry]) };
  };
  return update(context, bucket, { key: keys.versions, change, isUnsafe });
}

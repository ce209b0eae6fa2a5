import type { Context } from "@slipway/core";
import type { Bucket, Target } from "../bucket/bucket.ts";
import type { Keys } from "../layouts/layout.ts";
import { settleAcl } from "./public-access.ts";

/** Throws unless the credentials may write to the provider's folder, and to each of these keys. Nothing is stored. */
export async function proveWrites(context: Context, bucket: Bucket, keys: Keys, targets: Target[]): Promise<void> {
  const { wasStored } = await bucket.proveWritable(keys.newProbe(), false);
  await settleAcl(context, bucket, keys);
  if (wasStored) {
    context.log.warn(
      `The right to write was proven for ${keys.root}, but not for each key: this store does not check Content-MD5, so a test would replace the object.`,
    );
    return;
  }
  for (const { key, isPublic } of targets) {
    const { aclRefusal } = await bucket.proveWritable(key, isPublic);
    if (aclRefusal) throw aclRefusal;
  }
}

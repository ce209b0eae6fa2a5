import { Failure, isRecord, jsonOf } from "@slipway/core";
import type * as z from "zod";
import type { Bucket } from "../bucket/bucket.ts";

/** Reads one of Slipway's own documents, of format 1. `noun` and `fix` are for one that is damaged. */
export async function readOwnDocument<T>(
  bucket: Bucket,
  key: string,
  schema: z.ZodType<T>,
  { noun, fix }: { noun: string; fix: string },
): Promise<T | undefined> {
  const stored = await bucket.get(key);
  if (!stored) return undefined;
  const document = jsonOf(stored.bytes.toString());
  const parsed = schema.safeParse(document);
  if (parsed.success) return parsed.data;
  const isNewer = isRecord(document) && typeof document.format === "number" && document.format > 1;
  throw new Failure({
    message: `${key} ${isNewer ? "was written by a newer Slipway" : `is not a valid ${noun}`}.`,
    fix: isNewer ? "Upgrade Slipway." : fix,
  });
}

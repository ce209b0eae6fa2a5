import { causeOf, type Context, gather } from "@slipway/core";
import pLimit from "p-limit";
import type { Bucket, Upload } from "../bucket/bucket.ts";
import type { Keys } from "../layouts/layout.ts";
import type { Plan } from "./plan.ts";

export async function putAll(context: Context, bucket: Bucket, uploads: Upload[]): Promise<void> {
  const limit = pLimit(4);
  let hasFailed = false;
  const put = async (upload: Upload): Promise<void> => {
    if (hasFailed) return;
    await bucket.put(upload).catch((error: unknown) => {
      hasFailed = true;
      throw error;
    });
    context.log.info(`Wrote ${upload.key}`);
  };
  await gather(uploads.map((upload) => limit(put, upload)));
}

/** A listing server shows a version from its first object, so the slow uploads go beside the folder and are copied in. */
export async function revealAtOnce(context: Context, bucket: Bucket, { moves, proofs }: Plan): Promise<void> {
  await putAll(
    context,
    bucket,
    moves.map(({ staged }) => staged),
  );
  await putAll(context, bucket, proofs);
  // A rival with the same bytes may have moved the staged file already.
  await gather(moves.map(({ staged, zip }) => bucket.copy(staged.key, zip).catch(() => bucket.put(zip))));
}

/** Deletes the staged zips and the bids of a finished version, whichever run wrote them. */
export async function removeLeftovers({ log }: Context, bucket: Bucket, keys: Keys, version: string): Promise<void> {
  const isStaged = (key: string): boolean => key.endsWith(".staged");
  let left: string[] = [];
  const sweep = async (): Promise<void> => {
    const beside = await bucket.list(`${keys.root}${version}_`);
    left = [...beside.keys()].filter((key) => isStaged(key) || keys.parseBid(key));
    await gather(left.map((key) => bucket.remove(key)));
  };
  try {
    await sweep();
    // With versioning, deleting this run's version of a staged zip can uncover an earlier run's.
    if (left.some(isStaged)) await sweep();
  } catch (error) {
    const [cause] = causeOf(error).split("\n");
    // The static layout needs no right to delete.
    if (left.length > 0 && !left.some(isStaged)) log.info(`Small .bid files are left, and do no harm. ${cause ?? ""}`);
    else log.warn(`The staged copies of the zips, or other temporary files, are left in the bucket. ${cause ?? ""}`);
  }
}

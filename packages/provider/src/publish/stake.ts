import { type Context, Failure } from "@slipway/core";
import { type Bid, nextBid } from "./bids.ts";
import type { Bucket } from "../bucket/bucket.ts";
import { type Claim, readClaim } from "./claim.ts";
import { internal, type Keys, newId } from "../layouts/layout.ts";
import { backOff, documentOf } from "./update.ts";

const rounds = 60;

export interface Bidder {
  id: string;
  ignoresConditions: boolean;
  /** The keys of the bids that it has written. */
  bids: string[];
}

/**
 * The first bid holds the claim. Writing it twice shows whether the store heeds conditions; trying that on the claim
 * itself would replace a rival's.
 */
export async function placeFirstBid(
  { log }: Context,
  bucket: Bucket,
  keys: Keys,
  version: string,
  claim: Claim,
): Promise<Bidder> {
  const id = newId();
  const key = keys.bid(version, { round: 1, candidate: id }, id);
  const create = (): Promise<boolean> => bucket.put(internal(key, claim), { IfNoneMatch: "*" });
  const ignoresConditions = (await create()) && (await create());
  if (ignoresConditions)
    log.info("This bucket ignores conditional writes, so publishers agree through small files of their own.");
  return { id, ignoresConditions, bids: [key] };
}

/** Writes the claim unless there is one, and returns the one that stands. */
export async function stakeClaim(
  context: Context,
  bucket: Bucket,
  keys: Keys,
  version: string,
  ours: Claim,
): Promise<{ claim: Claim; bidder: Bidder }> {
  const key = keys.claim(version);
  const bidder = await placeFirstBid(context, bucket, keys, version, ours);
  if (!bidder.ignoresConditions) {
    await bucket.put(internal(key, ours), { IfNoneMatch: "*" });
    // With versioning suspended, Ceph refuses to create a key that was once deleted. Then all rivals have to bid.
    const claim = await readClaim(bucket, key);
    if (claim) return { claim, bidder };
  }
  const agreed = await bidUntilAgreed(context, bucket, keys, version, bidder);
  if (agreed) await bucket.put(internal(key, agreed));
  const claim = await readClaim(bucket, key);
  if (!claim)
    throw new Failure({ message: `The store lost ${key} just after it was written.`, fix: "Run the step again." });
  return { claim, bidder };
}

/** The claim that every bidder will write, or `undefined` if one has written it already. */
async function bidUntilAgreed(
  { signal }: Context,
  bucket: Bucket,
  keys: Keys,
  version: string,
  { id, bids }: Bidder,
): Promise<unknown> {
  let own: Bid = { round: 1, candidate: id };
  while (own.round < rounds) {
    const seen = [...(await bucket.list(keys.bids(version))).keys()].flatMap((key) => keys.parseBid(key) ?? []);
    const next = nextBid(own, seen);
    if (!next) {
      const first = await bucket.get(keys.bid(version, { ...own, round: 1 }, own.candidate));
      // Bids are deleted only once the claim stands. If it does not stand now, the listing above was complete.
      return (await bucket.get(keys.claim(version))) ? undefined : documentOf(first);
    }
    const key = keys.bid(version, next, id);
    await bucket.put(internal(key, { format: 1 }));
    bids.push(key);
    if (seen.some(({ candidate }) => candidate !== id)) await backOff(signal, own.round);
    own = next;
  }
  throw new Failure({
    message: `The publishers of version ${version} did not agree on one build in ${rounds} rounds.`,
    fix: "Let only one of them run, or publish this build as a new version.",
  });
}

import { type Context, Failure } from "@slipway/core";
import type { Bucket, Upload } from "../bucket/bucket.ts";
import { type Claim, draftClaim, readClaim, requireSameContent } from "./claim.ts";
import { discoveryPath, type ListedVersion } from "../registry/documents.ts";
import { announce, isAnnounced, listVersion, readListed } from "../layouts/index-documents.ts";
import { changing, internal, type Keys, keysOf, lasting, type LayoutName } from "../layouts/layout.ts";
import { fileNames } from "../names.ts";
import { type Plan, planUploads, allUploads } from "./plan.ts";
import { mendAcls, settleAcl } from "./public-access.ts";
import { proveWrites } from "./rehearsal.ts";
import type { Release } from "../release/release.ts";
import { issuerOf, signerOf } from "../signing/signature.ts";
import type { SigningKey } from "../signing/signing-key.ts";
import { type Bidder, placeFirstBid, stakeClaim } from "./stake.ts";
import { putAll, removeLeftovers, revealAtOnce } from "./uploads.ts";
import { clientKeys } from "../layouts/whole-release.ts";

export interface Publication {
  release: Release;
  key: SigningKey;
  bucket: Bucket;
  layout: LayoutName;
  dryRun: boolean;
  /** A listing server has been seen to advertise `key`. */
  isAdvertised: boolean;
}

export interface Published {
  /** False if the version was there, whole, already. */
  isNew: boolean;
  /** The key that the stored signature is by. */
  keyId: string;
}

/** A release whose claim stands, and what is left to write of it. */
interface Work {
  keys: Keys;
  claim: Claim;
  plan: Plan;
  /** If this run has bid for the claim. */
  bidder?: Bidder;
  /** The discovery document and the list of versions, where they need a change. */
  indexWrites: string[];
  /** What clients fetch, and the bucket has already. */
  served: string[];
}

export async function publish(context: Context, publication: Publication): Promise<Published> {
  const { release, bucket, layout, dryRun } = publication;
  const { version } = release;
  const keys = await keysOf(bucket, layout, release.address);
  // In this order, whatever a rival has stored is seen together with the claim that it made before.
  const [present, versions, hasDiscovery] = await Promise.all([
    bucket.list(keys.folder(version)),
    layout === "static" ? readListed(bucket, keys) : undefined,
    layout === "static" && isAnnounced(bucket),
  ]);
  const isListed = versions?.includes(version) ?? false;
  const ours = await draftClaim(context, release, publication.key);
  const earlier =
    (await readClaim(bucket, keys.claim(version))) ??
    (await adopt(publication, keys, ours, present.size > 0 || isListed));

  const staked = earlier || dryRun ? undefined : await stakeClaim(context, bucket, keys, version, ours);
  const standing = earlier ?? staked?.claim ?? ours;
  try {
    requireSameContent(release, standing);
  } catch (error) {
    await Promise.allSettled((staked?.bidder.bids ?? []).map((key) => bucket.remove(key)));
    throw error;
  }
  const { claim, resigning } =
    layout === "listing"
      ? await signedForServer(publication, keys, standing, present)
      : { claim: standing, resigning: [] };
  const plan = planUploads(release, claim, keys, layout, present);
  plan.proofs.push(...resigning);
  const isUnfinished = allUploads(plan).length > 0;
  if (isUnfinished) await requireSigned(version, claim);

  const index =
    layout === "static"
      ? [
          { key: discoveryPath, isCurrent: hasDiscovery },
          { key: keys.versions, isCurrent: isListed },
        ]
      : [];
  const work: Work = {
    keys,
    claim,
    plan,
    bidder: staked?.bidder,
    indexWrites: index.flatMap(({ key, isCurrent }) => (isCurrent ? [] : key)),
    served: [
      ...index.flatMap(({ key, isCurrent }) => (isCurrent ? key : [])),
      ...clientKeys(keys, release.address, listEntry(release, claim)).filter((key) => present.has(key)),
    ],
  };
  await (dryRun ? rehearse(context, publication, work, !earlier) : write(context, publication, work));
  return { isNew: isUnfinished || (layout === "static" && !isListed), keyId: claim.key.id };
}

async function rehearse(
  context: Context,
  { release, bucket }: Publication,
  work: Work,
  isUnclaimed: boolean,
): Promise<void> {
  const { keys, claim, plan, indexWrites, served } = work;
  const targets = [
    ...(isUnclaimed ? [internal(keys.claim(release.version), claim)] : []),
    ...plan.moves.map(({ staged }) => staged),
    ...allUploads(plan),
    ...indexWrites.map((key) => changing(key, {})),
  ];
  await proveWrites(context, bucket, keys, targets);
  for (const { key } of targets) context.log.info(`Would write ${key}`);
  await mendAcls(context, bucket, served, true);
}

async function write(context: Context, publication: Publication, work: Work): Promise<void> {
  const { release, bucket, layout } = publication;
  const { keys, plan, indexWrites, served } = work;
  const uploads = allUploads(plan);
  if (uploads.length + indexWrites.length > 0) await settleAcl(context, bucket, keys);
  await (layout === "listing" ? revealAtOnce(context, bucket, plan) : putAll(context, bucket, uploads));
  await mendAcls(context, bucket, [...new Set([...served, ...uploads.map(({ key }) => key)])], false);
  if (layout === "static") await writeIndex(context, publication, work);
  await removeLeftovers(context, bucket, keys, release.version);
}

async function writeIndex(context: Context, { release, bucket }: Publication, work: Work): Promise<void> {
  const { keys, claim, indexWrites } = work;
  const { address, version } = release;
  if (indexWrites.includes(discoveryPath)) await announce(context, bucket);
  const bidder =
    work.bidder ??
    (indexWrites.includes(keys.versions) ? await placeFirstBid(context, bucket, keys, version, claim) : undefined);
  const ignoresConditions = bidder?.ignoresConditions ?? false;
  // An older Slipway does not bid, so on such a store it may have replaced the claim meanwhile.
  if (ignoresConditions) requireSameContent(release, (await readClaim(bucket, keys.claim(version))) ?? claim);
  await listVersion(context, bucket, keys, { address, entry: listEntry(release, claim), ignoresConditions });
}

function listEntry({ version, packages }: Release, { protocols }: Claim): ListedVersion {
  return { version, protocols, platforms: packages.map(({ platform }) => platform) };
}

async function requireSigned(version: string, { shasums, signature, key }: Claim): Promise<void> {
  if (await signerOf(Buffer.from(shasums), Buffer.from(signature, "base64"), [key.armor])) return;
  throw new Failure({
    message: `Version ${version} is unfinished in the bucket, and the signature that it was begun with does not verify.`,
    fix: "Publish this build as a new version.",
  });
}

/** A version that was published by other means has no claim. Its own checksums and signature stand for one. */
async function adopt(
  { release, bucket }: Publication,
  keys: Keys,
  ours: Claim,
  exists: boolean,
): Promise<Claim | undefined> {
  if (!exists) return undefined;
  const [names, folder] = [fileNames(release.address, release.version), keys.folder(release.version)];
  const [shasums, signature] = await Promise.all([
    bucket.get(folder + names.shasums),
    bucket.get(folder + names.signature),
  ]);
  if (!shasums || !signature) {
    throw new Failure({
      message: `Version ${release.version} is in the registry, but ${folder} has no signed checksums to compare this build with.`,
      fix: "Publish this build as a new version.",
    });
  }
  const isOurs = await signerOf(shasums.bytes, signature.bytes, [ours.key.armor]);
  const key = isOurs ? ours.key : { id: (await issuerOf(signature.bytes)) ?? "", armor: "" };
  return {
    ...ours,
    commit: undefined,
    shasums: shasums.bytes.toString(),
    signature: signature.bytes.toString("base64"),
    key,
  };
}

/** A listing server has one key. A signature by any other installs for nobody, and replacing it changes no hash. */
async function signedForServer(
  publication: Publication,
  keys: Keys,
  claim: Claim,
  present: ReadonlyMap<string, number>,
): Promise<{ claim: Claim; resigning: Upload[] }> {
  const { release, bucket, key, isAdvertised } = publication;
  if (claim.key.id === key.id || !isAdvertised) return { claim, resigning: [] };
  const [shasums, at] = [
    Buffer.from(claim.shasums),
    keys.folder(release.version) + fileNames(release.address, release.version).signature,
  ];
  const stored = present.has(at) ? await bucket.get(at) : undefined;
  const isCurrent = stored && (await signerOf(shasums, stored.bytes, [key.publicKey]));
  const signature = isCurrent ? stored.bytes : Buffer.from(await key.sign(shasums));
  return {
    claim: { ...claim, signature: signature.toString("base64"), key: { id: key.id, armor: key.publicKey } },
    resigning: stored && !isCurrent ? [lasting(at, "application/octet-stream", signature)] : [],
  };
}

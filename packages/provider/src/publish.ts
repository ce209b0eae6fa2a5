import { causeOf, type Context, Failure, gather } from "@slipway/core";
import pLimit from "p-limit";
import type { Bucket, Upload } from "./bucket.ts";
import { type Claim, draftClaim, readClaim, requireSameContent, stakeClaim } from "./claim.ts";
import { announce, listVersion, readListed } from "./index-documents.ts";
import { type Keys, keysOf, lasting, type LayoutName } from "./layout.ts";
import { fileNames } from "./names.ts";
import { type Plan, planUploads } from "./plan.ts";
import type { Release } from "./release.ts";
import { issuerOf, signerOf } from "./signature.ts";
import type { SigningKey } from "./signing-key.ts";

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

export async function publish(context: Context, publication: Publication): Promise<Published> {
  const { release, bucket, layout, dryRun } = publication;
  const { version } = release;
  const keys = await keysOf(bucket, layout, release.address);
  // In this order, whatever a rival has stored is seen together with the claim that it made before.
  const [present, versions] = await Promise.all([
    bucket.list(keys.folder(version)),
    layout === "static" ? readListed(bucket, keys) : undefined,
  ]);
  const isListed = versions?.includes(version) ?? false;
  const ours = await draftClaim(context, release, publication.key);
  const earlier =
    (await readClaim(bucket, keys.claim(version))) ??
    (await adopt(publication, keys, ours, present.size > 0 || isListed));

  const staked = earlier || dryRun ? undefined : await stakeClaim(context, bucket, keys.claim(version), ours);
  const standing = earlier ?? staked?.claim ?? ours;
  requireSameContent(release, standing);
  const { claim, resigning } =
    layout === "listing"
      ? await signedForServer(publication, keys, standing, present)
      : { claim: standing, resigning: [] };
  const plan = planUploads(release, claim, keys, layout, present);
  plan.proofs.push(...resigning);
  const uploads = [...plan.zips, ...plan.proofs, ...plan.downloads];
  if (
    uploads.length > 0 &&
    !(await signerOf(Buffer.from(claim.shasums), Buffer.from(claim.signature, "base64"), [claim.key.armor]))
  ) {
    throw new Failure({
      message: `Version ${version} is unfinished in the bucket, and the signature that it was begun with does not verify.`,
      fix: "Publish this build as a new version.",
    });
  }

  const outcome = { isNew: uploads.length > 0 || (layout === "static" && !isListed), keyId: claim.key.id };
  if (dryRun) {
    for (const { key } of uploads) context.log.info(`Would write ${key}`);
    return outcome;
  }
  if (layout === "listing") {
    await revealAtOnce(context, bucket, keys, version, plan);
    return outcome;
  }

  await putAll(context, bucket, uploads);
  await announce(context, bucket);
  // Only a store that ignores conditions can have let a rival replace the claim meanwhile.
  if (staked?.isUnsafe) requireSameContent(release, (await readClaim(bucket, keys.claim(version))) ?? claim);
  const entry = { version, protocols: claim.protocols, platforms: release.packages.map(({ platform }) => platform) };
  await listVersion(context, bucket, keys, entry, staked?.isUnsafe ?? false);
  return outcome;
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

async function putAll(context: Context, bucket: Bucket, uploads: Upload[]): Promise<void> {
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
async function revealAtOnce(
  context: Context,
  bucket: Bucket,
  keys: Keys,
  version: string,
  { zips, proofs }: Plan,
): Promise<void> {
  const moves = zips.map((zip) => ({ zip, staged: keys.staged(version, zip.body.platform) }));
  await putAll(
    context,
    bucket,
    moves.map(({ zip, staged }) => ({ ...zip, key: staged })),
  );
  await putAll(context, bucket, proofs);
  // A rival with the same bytes may have moved the staged file already.
  await gather(moves.map(({ zip, staged }) => bucket.copy(staged, zip.key).catch(() => bucket.put(zip))));
  try {
    const left = [...(await bucket.list(`${keys.root}${version}_`)).keys()].filter((key) => key.endsWith(".staged"));
    await gather(left.map((key) => bucket.remove(key)));
  } catch (error) {
    context.log.warn(`The staged copies of the zips are left in the bucket. ${causeOf(error)}`);
  }
}

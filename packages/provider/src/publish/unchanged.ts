// Tells whether a published version is what a build would give now, so that the build can be left out.
import { type Context, Failure, gather } from "@slipway/core";
import type { Bucket } from "../bucket/bucket.ts";
import { listSources, type Sources } from "../build/source-hash.ts";
import type { Layout } from "../layouts/layout.ts";
import { type Address, fileNames, formatPlatform, parseZipName, type Platform } from "../names.ts";
import { parseShasums } from "../release/checksums.ts";
import { type Claim, readClaim } from "../storage/claim.ts";
import { isWithdrawn, readWithdrawal } from "../storage/withdrawals.ts";

export interface StoredVersion {
  bucket: Bucket;
  layout: Layout;
  address: Address;
  version: string;
}

/** The claim of a version that Slipway has published completely, and that is not withdrawn. */
async function readFinishedClaim({ bucket, layout, address, version }: StoredVersion): Promise<Claim | undefined> {
  const keys = await layout.findKeys(bucket, address);
  const [claim, present, index, withdrawal] = await Promise.all([
    readClaim(bucket, keys.claim(version)),
    bucket.list(keys.folder(version)),
    layout.readIndex(bucket, keys, version),
    layout.withdraw && readWithdrawal(bucket, keys, version),
  ]);
  if (!claim || index.outdated.length > 0 || isWithdrawn(withdrawal)) return undefined;
  const [names, summed] = [fileNames(address, version), [...parseShasums(claim.shasums).keys()]];
  const platforms = summed.flatMap((name) => parseZipName(address, name)?.platform ?? []);
  const needed = [
    ...[...summed, names.shasums, names.signature].map((name) => keys.folder(version) + name),
    ...(index.isListed ? platforms.map((platform) => keys.download(version, platform)) : []),
  ];
  return needed.every((key) => present.has(key)) ? claim : undefined;
}

export async function isUnchanged(
  context: Context,
  stored: StoredVersion,
  sources: Sources,
  [first, ...others]: Platform[],
): Promise<boolean> {
  const { sources: published = {} } = (await readFinishedClaim(stored)) ?? {};
  if (!first || Object.keys(published).length !== others.length + 1) return false;
  const matches = async (platform: Platform): Promise<boolean> => {
    const expected = published[formatPlatform(platform)];
    return expected !== undefined && expected === (await (await listSources(context, sources, platform))());
  };
  // Nearly every change shows on the first platform already.
  return (await matches(first)) && (await gather(others.map(matches))).every(Boolean);
}

/** The zips' checksums by name and the signing key's id, for a version that needs no publish. */
export async function readPublished(stored: StoredVersion): Promise<{ zips: Map<string, string>; keyId: string }> {
  const { bucket, layout, address, version } = stored;
  const claim = await readFinishedClaim(stored);
  if (claim) {
    const keys = await layout.findKeys(bucket, address);
    const zips = parseShasums(claim.shasums);
    const [platform] = [...zips.keys()].flatMap((name) => parseZipName(address, name)?.platform ?? []);
    const keyId = platform && (await layout.readKeyId(bucket, keys, { address, version, platform }));
    return { zips, keyId: keyId ?? claim.key.id };
  }
  throw new Failure({
    message: `\`unchanged\` is set, but version ${stored.version} is not completely published, or is withdrawn.`,
    fix: "Take `version` and `unchanged` from the outputs of provider-version.",
  });
}

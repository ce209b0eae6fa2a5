// The bucket is the whole registry: it holds every document of the registry protocol as a file.
import type { Context } from "@slipway/core";
import type { Bucket } from "../../bucket/bucket.ts";
import { fileNames, formatPlatform } from "../../names.ts";
import { discoveryPath, type Download } from "../../registry/documents.ts";
import type { Package, Release } from "../../release/release.ts";
import { castFirstVote } from "../../storage/acquire-claim.ts";
import { type Claim, readClaim, requireSameContent } from "../../storage/claim.ts";
import type { Keys } from "../../storage/keys.ts";
import { listEntryOf, missingFiles } from "../../storage/release-files.ts";
import { immutableFile, putAll } from "../../storage/uploads.ts";
import type { ClaimedRelease, Index, Layout, UploadPlan } from "../layout.ts";
import { addProviderService, findKeys, hasProviderService } from "./discovery.ts";
import { repairRegistry } from "./repair.ts";
import { listVersion, readListedVersions } from "./version-list.ts";

export const staticLayout: Layout = {
  storesDiscovery: true,
  findKeys,
  readPublished: readListedVersions,
  // Each version carries its own public key, so any key works.
  checkKey: () => Promise.resolve(false),
  readIndex,
  planUploads,
  repair: repairRegistry,
};

async function readIndex(bucket: Bucket, keys: Keys, version: string): Promise<Index> {
  const [versions, hasService] = await Promise.all([readListedVersions(bucket, keys), hasProviderService(bucket)]);
  const isListed = versions.includes(version);
  const documents = [
    { key: discoveryPath, isCurrent: hasService },
    { key: keys.versions, isCurrent: isListed },
  ];
  return {
    isListed,
    current: documents.filter(({ isCurrent }) => isCurrent).map(({ key }) => key),
    outdated: documents.filter(({ isCurrent }) => !isCurrent).map(({ key }) => key),
    async addRelease(context, claimed) {
      if (!hasService) await addProviderService(context, bucket);
      await addToList(context, claimed, isListed);
    },
  };
}

async function addToList(context: Context, claimed: ClaimedRelease, isListed: boolean): Promise<void> {
  const { bucket, keys, release, claim } = claimed;
  const { address, version } = release;
  // The first vote shows whether the store ignores conditional writes.
  const voter = claimed.voter ?? (isListed ? undefined : await castFirstVote(context, bucket, keys, version, claim));
  const ignoresConditions = voter?.ignoresConditions ?? false;
  // An older Slipway does not vote, so on such a store it may have replaced the claim in the meantime.
  if (ignoresConditions) requireSameContent(release, (await readClaim(bucket, keys.claim(version))) ?? claim);
  await listVersion(context, bucket, keys, { address, entry: listEntryOf(release, claim), ignoresConditions });
}

function planUploads({ bucket, keys, release, claim, present }: ClaimedRelease): Promise<UploadPlan> {
  const { zips, metadata } = missingFiles(release, claim, keys, present);
  const downloads = release.packages.map((one) =>
    immutableFile(
      keys.download(release.version, one.platform),
      "application/json",
      `${JSON.stringify(downloadDocument(release, claim, one))}\n`,
    ),
  );
  const uploads = [...zips, ...metadata, ...downloads.filter(({ key }) => !present.has(key))];
  return Promise.resolve({ claim, uploads, temporary: [], upload: (context) => putAll(context, bucket, uploads) });
}

/** Its URLs are relative, so the registry can move to another host. */
function downloadDocument(
  { address, version, packages }: Release,
  claim: Claim,
  { platform, name, sha256 }: Package,
): Download {
  const names = fileNames(address, version);
  return {
    protocols: claim.protocols,
    ...platform,
    filename: name,
    shasum: sha256,
    download_url: `../../${name}`,
    shasums_url: `../../${names.shasums}`,
    shasums_signature_url: `../../${names.signature}`,
    signing_keys: { gpg_public_keys: [{ key_id: claim.key.id, ascii_armor: claim.key.armor }] },
    packages: Object.fromEntries(
      packages.map((one) => [
        formatPlatform(one.platform, "_"),
        { hashes: [one.h1, `zh:${one.sha256}`], package_size: one.size },
      ]),
    ),
  };
}

import type { Upload } from "../bucket/bucket.ts";
import { parseShasums } from "../release/checksums.ts";
import type { Claim } from "./claim.ts";
import type { Download } from "../registry/documents.ts";
import { type Keys, lasting, type LayoutName } from "../layouts/layout.ts";
import { fileNames, formatPlatform } from "../names.ts";
import { formatManifest } from "../release/protocols.ts";
import type { Package, Release } from "../release/release.ts";

export interface Plan {
  zips: (Upload & { body: Package })[];
  /** In the listing layout, each zip is uploaded beside the version's folder first. */
  moves: { staged: Upload; zip: Upload }[];
  /** The checksums, their signature and the manifest. */
  proofs: Upload[];
  downloads: Upload[];
}

/** The objects of a release that the bucket lacks, given the sizes of those that it has. */
export function planUploads(
  release: Release,
  claim: Claim,
  keys: Keys,
  layout: LayoutName,
  present: ReadonlyMap<string, number>,
): Plan {
  const { address, version, packages } = release;
  const [names, folder] = [fileNames(address, version), keys.folder(version)];
  const isLacking = ({ key }: Upload): boolean => !present.has(key);
  const proofs = [
    lasting(folder + names.shasums, "text/plain; charset=utf-8", claim.shasums),
    lasting(folder + names.signature, "application/octet-stream", Buffer.from(claim.signature, "base64")),
    ...(parseShasums(claim.shasums).has(names.manifest)
      ? [lasting(folder + names.manifest, "application/json", formatManifest(claim.protocols))]
      : []),
  ];
  const download = (one: Package): Upload =>
    lasting(
      keys.download(version, one.platform),
      "application/json",
      `${JSON.stringify(downloadDocument(release, claim, one))}\n`,
    );
  const zips = packages
    .map((one) => ({ ...lasting(folder + one.name, "application/zip", one), body: one }))
    .filter(({ key, body }) => present.get(key) !== body.size);
  const stage = (zip: Plan["zips"][number]): Upload => ({
    ...zip,
    key: keys.staged(version, zip.body.platform),
    isPublic: false,
  });
  return {
    zips,
    moves: layout === "listing" ? zips.map((zip) => ({ staged: stage(zip), zip })) : [],
    proofs: proofs.filter(isLacking),
    downloads: layout === "static" ? packages.map(download).filter(isLacking) : [],
  };
}

/** What the version's folder gets. */
export function allUploads({ zips, proofs, downloads }: Plan): Upload[] {
  return [...zips, ...proofs, ...downloads];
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

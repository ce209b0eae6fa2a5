import { hash } from "node:crypto";
import { type Context, Failure, gather } from "@slipway/core";
import pLimit from "p-limit";
import { parseShasums } from "../release/checksums.ts";
import type { ListedVersion } from "./documents.ts";
import { formatPlatform, type Platform } from "../names.ts";
import { formatManifest } from "../release/protocols.ts";
import type { RegistryClient } from "./registry-client.ts";
import type { Release } from "../release/release.ts";
import { withServedZip } from "./served-zip.ts";
import { signerOf } from "../signing/signature.ts";
import { entriesOf, hashOfEntries } from "../release/unzip.ts";

/** What `terraform providers lock` will record for all platforms, once this release is published. */
export function hashesOfRelease({ packages, protocols }: Release): string[] {
  return [
    ...packages.flatMap(({ h1, sha256 }) => [h1, `zh:${sha256}`]),
    `zh:${hash("sha256", formatManifest(protocols))}`,
  ];
}

/** The same for a published version. A lock file is trusted later, so only what is signed goes into it. */
export async function hashesInRegistry(
  context: Context,
  client: RegistryClient,
  { version, platforms }: ListedVersion,
): Promise<string[]> {
  const hashesFor = async (platform: Platform): Promise<string[]> => {
    const untrusted = (why: string): Failure =>
      new Failure({
        message: `${version} for ${formatPlatform(platform)} cannot be locked: ${why}.`,
        fix: "Run registry-verify.",
      });
    const download = await client.download(version, platform);
    const shasums = await client.bytes(download.shasums_url);
    const keys = download.signing_keys.gpg_public_keys?.map((key) => key.ascii_armor) ?? [];
    if (!(await signerOf(shasums, await client.bytes(download.shasums_signature_url), keys)))
      throw untrusted("its checksums are not signed by a key that the registry advertises");

    const sums = parseShasums(shasums.toString());
    const h1 = await withServedZip(context, client, download, async (zip) => {
      if (zip.sha256 !== sums.get(download.filename)) throw untrusted("its zip does not match the signed checksums");
      return hashOfEntries(await entriesOf(zip));
    });
    return [h1, ...[...sums.values()].map((sum) => `zh:${sum}`)];
  };
  if (!platforms?.length) throw new Failure(`The registry lists ${version} with no platform.`);
  const limit = pLimit(3);
  return (await gather(platforms.map((platform) => limit(hashesFor, platform)))).flat();
}

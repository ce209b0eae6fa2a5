import { type Context, type Finding, problemsOf, UsageError } from "@slipway/core";
import pLimit from "p-limit";
import { parseShasums } from "../release/checksums.ts";
import type { Download, ListedVersion } from "./documents.ts";
import { type Address, formatAddress, formatPlatform, isVersion, type Platform, programName } from "../names.ts";
import { type RegistryClient, RegistryError } from "./registry-client.ts";
import { withServedZip } from "./served-zip.ts";
import { signerOf } from "../signing/signature.ts";
import { type Digested, entriesOf, faultOf, hashOfEntries } from "../release/unzip.ts";

export interface Verified {
  versions: string[];
  findings: Finding[];
}

type Flaw = Pick<Finding, "rule" | "message"> & Partial<Pick<Finding, "severity" | "path">>;

/** Walks the served registry as a client does. `expected` holds the zips' checksums by name, if they are known. */
export async function verifyRegistry(
  context: Context,
  client: RegistryClient,
  only?: string,
  expected?: ReadonlyMap<string, string>,
): Promise<Verified> {
  const { address } = client;
  const about = (subject: string, flaws: Flaw[]): Finding[] =>
    flaws.map(({ rule, severity = "breaking", path = "", message }) => ({ rule, severity, subject, path, message }));
  const source = formatAddress(address);

  let listed: ListedVersion[] = [];
  const flaws = await flawsOf("discovery", async () => {
    await client.discover();
    return flawsOf("versions", async () => flawsOfList((listed = await client.versions()), only));
  });

  const chosen = listed.filter(({ version }) => isVersion(version) && (only === undefined || version === only));
  const limit = pLimit(3);
  const walk = async ({ version, platforms }: ListedVersion): Promise<Finding[]> => {
    if (!platforms?.length)
      return about(version, [
        { rule: "no-platforms", message: "It is listed with no platform, so no client can install it." },
      ]);
    const proofs = new Map<string, Promise<Flaw[]>>();
    const check = (platform: Platform): Promise<Flaw[]> =>
      flawsOf("download", async () => {
        const download = await client.download(version, platform);
        const [sums, zip] = await Promise.all([
          flawsOf("checksums", () => flawsOfProofs(client, download, proofs)),
          flawsOf("package", () =>
            withServedZip(context, client, download, (zip) => flawsOfPackage(zip, address, download)),
          ),
        ]);
        return [...flawsOfDownload(download, platform, expected), ...sums, ...zip];
      });
    const found = await Promise.all(
      platforms.map(async (platform) => about(`${version} ${formatPlatform(platform)}`, await limit(check, platform))),
    );
    return found.flat();
  };
  const findings = [...about(source, flaws), ...(await Promise.all(chosen.map(walk))).flat()];
  context.signal.throwIfAborted();
  return { versions: chosen.map(({ version }) => version), findings };
}

/** A request that fails is a flaw like any other. */
async function flawsOf(rule: string, look: () => Promise<Flaw[]>): Promise<Flaw[]> {
  try {
    return await look();
  } catch (error) {
    if (!(error instanceof RegistryError || error instanceof UsageError)) throw error;
    const path = error instanceof RegistryError ? error.url : "";
    return problemsOf(error).map(({ message, fix }) => ({
      rule,
      path,
      message: [message, fix].filter(Boolean).join(" "),
    }));
  }
}

export function flawsOfList(listed: ListedVersion[], only: string | undefined): Flaw[] {
  const versions = listed.map(({ version }) => version);
  const flaws: Flaw[] = versions
    .filter((version) => !isVersion(version))
    .map((version) => ({
      rule: "invalid-version",
      message: `${JSON.stringify(version)} is listed, but is no semantic version. That breaks init for everyone before Terraform 1.13.`,
    }));
  for (const [version, same] of Map.groupBy(versions, (one) => one)) {
    if (same.length > 1)
      flaws.push({
        rule: "duplicate-version",
        severity: "warning",
        message: `${version} is listed ${same.length} times.`,
      });
  }
  if (only === undefined ? versions.length === 0 : !versions.includes(only)) {
    flaws.push({
      rule: "not-listed",
      message: `${only ?? "No version"} is ${only ? "not " : ""}listed. If it was published, check that the host serves this bucket, and that nothing caches versions.`,
    });
  }
  return flaws;
}

function flawsOfDownload(
  download: Download,
  platform: Platform,
  expected: ReadonlyMap<string, string> | undefined,
): Flaw[] {
  const flaws: (Flaw | false | undefined)[] = [
    formatPlatform(download) !== formatPlatform(platform) && {
      rule: "download",
      message: `The download document is for ${formatPlatform(download)}.`,
    },
    !!download.protocols?.length &&
      !download.protocols.some((one) => /^[56](\.|$)/.test(one)) && {
        rule: "download",
        message: "It speaks neither plugin protocol 5 nor 6.",
      },
    expected &&
      expected.get(download.filename) !== download.shasum && {
        rule: "other-content",
        message: `The registry serves ${download.shasum}, which is not the build that was just published.`,
      },
    download.signing_keys.gpg_public_keys?.some((key) => key.ascii_armor.includes("PRIVATE KEY")) && {
      rule: "private-key-exposed",
      message: "The registry serves a private key where the public one belongs. Revoke that key.",
    },
  ];
  return flaws.filter((flaw) => flaw !== false && flaw !== undefined);
}

/** The platforms of a version share one signature, which is judged once and reported with the first. */
async function flawsOfProofs(
  client: RegistryClient,
  download: Download,
  judged: Map<string, Promise<Flaw[]>>,
): Promise<Flaw[]> {
  const shasums = await client.bytes(download.shasums_url);
  const flaws: Flaw[] = [];
  if (/(^|\n)[ \t\r]*\n/.test(shasums.toString()))
    flaws.push({ rule: "checksums", message: "The checksums have a blank line, which crashes every client." });
  if (parseShasums(shasums.toString()).get(download.filename) !== download.shasum.toLowerCase()) {
    flaws.push({
      rule: "checksums",
      message: `The signed checksums do not list ${download.filename} as ${download.shasum}.`,
    });
  }
  const keys = download.signing_keys.gpg_public_keys?.map((key) => key.ascii_armor) ?? [];
  const identity = JSON.stringify([shasums.toString(), download.shasums_signature_url.replace(/\?.*/, ""), keys]);
  if (judged.has(identity)) return flaws;
  const verdict = flawsOf("signature", async () =>
    flawsOfSignature(shasums, await client.bytes(download.shasums_signature_url), keys),
  );
  judged.set(identity, verdict);
  return [...flaws, ...(await verdict)];
}

async function flawsOfSignature(shasums: Buffer, signature: Buffer, keys: string[]): Promise<Flaw[]> {
  if (signature.includes("-----BEGIN PGP"))
    return [{ rule: "signature", message: "The signature is armored, and clients take only a binary one." }];
  const signer = await signerOf(shasums, signature, keys);
  if (!signer)
    return [{ rule: "signature", message: "The checksums are not signed by a key that the registry advertises." }];
  if (signer.signedAt.getTime() > Date.now() + 60_000)
    return [{ rule: "signature", message: `The signature is dated in the future: ${signer.signedAt.toISOString()}.` }];
  const expiry = await signer.key.getExpirationTime();
  const hasExpired = expiry instanceof Date && expiry.getTime() < Date.now();
  return hasExpired
    ? [
        {
          rule: "key-expired",
          severity: "warning",
          message: `Key ${signer.id} has expired, and some clients refuse its signatures.`,
        },
      ]
    : [];
}

async function flawsOfPackage(zip: Digested, address: Address, download: Download): Promise<Flaw[]> {
  const { sha256, size } = zip;
  if (sha256 !== download.shasum.toLowerCase())
    return [
      { rule: "package", message: `${download.filename} is served with SHA-256 ${sha256}, not ${download.shasum}.` },
    ];
  const entries = await entriesOf(zip);
  const fault = faultOf(entries, programName(address), download);
  // Clients do install a zip with a directory entry.
  const flaws: Flaw[] = fault
    ? [{ rule: "package", severity: fault.includes("directory entry") ? "warning" : "breaking", message: fault }]
    : [];

  const own = download.packages?.[formatPlatform(download, "_")];
  const actual = [hashOfEntries(entries), `zh:${sha256}`];
  if (
    download.packages &&
    (!own ||
      (own.package_size ?? size) !== size ||
      !own.hashes.every((one) => actual.includes(one) || !/^(h1|zh):/.test(one)))
  ) {
    flaws.push({
      rule: "packages",
      message: "The hashes or the size under packages are not the zip's, so OpenTofu refuses it.",
    });
  }
  return flaws;
}

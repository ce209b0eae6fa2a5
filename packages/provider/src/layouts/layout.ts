import { randomBytes } from "node:crypto";
import { Failure, jsonOf } from "@slipway/core";
import type { Bid } from "../publish/bids.ts";
import type { Bucket, Upload } from "../bucket/bucket.ts";
import { discoveryPath, discoverySchema } from "../registry/documents.ts";
import { type Address, formatAddress, type Platform } from "../names.ts";

export type LayoutName = "static" | "listing";

export const usualBase = "/v1/providers/";
export const claimSuffix = "_claim.json";

/** Where one provider's objects are in the bucket. docs/registry-format.md describes them. */
export class Keys {
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  get versions(): string {
    return `${this.root}versions`;
  }

  folder(version: string): string {
    return `${this.root}${version}/`;
  }

  download(version: string, { os, arch }: Platform): string {
    return `${this.folder(version)}download/${os}/${arch}`;
  }

  // The rest are plain files beside the folders, as a listing server takes any folder there for a version.
  claim(version: string): string {
    return `${this.root}${version}${claimSuffix}`;
  }

  staged(version: string, { os, arch }: Platform): string {
    return `${this.root}${version}_${os}_${arch}.staged`;
  }

  /** What the keys of the claim's bids start with. */
  bids(version: string): string {
    return `${this.root}${version}_claim_`;
  }

  bid(version: string, { round, candidate }: Bid, writer: string): string {
    return `${this.bids(version)}${round}_${candidate}_${writer}.bid`;
  }

  parseBid(key: string): Bid | undefined {
    const [, round, candidate] = /_claim_(\d+)_([\da-f]+)_[\da-f]+\.bid$/.exec(key) ?? [];
    return candidate === undefined ? undefined : { round: Number(round), candidate };
  }

  note(name: string): string {
    return `${this.root}${name}.note`;
  }

  parseNote(key: string): { name: string; version: string } | undefined {
    const [, name, version] = /^(([^/_]+)_[\da-f]+)\.note$/.exec(key.slice(this.root.length)) ?? [];
    return name && version ? { name, version } : undefined;
  }

  /** A key that nothing is stored at. */
  newProbe(): string {
    return `${this.root}${newId()}.probe`;
  }
}

/** Tells the objects of one run from those of its rivals. */
export function newId(): string {
  return randomBytes(8).toString("hex");
}

/** A static registry that exists already keeps the path that its discovery document names. */
export async function keysOf(bucket: Bucket, layout: LayoutName, address: Address): Promise<Keys> {
  if (layout === "listing") return new Keys(`${formatAddress(address)}/`);
  const stored = await bucket.get(discoveryPath);
  const discovery = stored && discoverySchema.safeParse(jsonOf(new TextDecoder().decode(stored.bytes)));
  if (discovery?.success === false)
    throw new Failure({
      message: `${discoveryPath} in the bucket is not a discovery document.`,
      fix: "Correct or delete it.",
    });

  const written = discovery?.data["providers.v1"] ?? usualBase;
  const base = URL.parse(written, `https://${address.host}/${discoveryPath}`);
  if (base?.host !== address.host || !base.pathname.endsWith("/")) {
    throw new Failure({
      message: `${discoveryPath} in the bucket sends clients to ${written}, which is no folder of ${address.host}.`,
      fix: `Set its providers.v1 to ${usualBase}.`,
    });
  }
  return new Keys(`${base.pathname.slice(1)}${address.namespace}/${address.type}/`);
}

const forever = "public, max-age=31536000, immutable";

/** A document that changes, which a CDN must not keep. */
export function changing(key: string, document: unknown): Upload {
  return {
    key,
    body: `${JSON.stringify(document)}\n`,
    contentType: "application/json",
    cacheControl: "no-cache",
    isPublic: true,
  };
}

/** A document that only Slipway reads. */
export function internal(key: string, document: unknown): Upload {
  return { ...changing(key, document), isPublic: false };
}

/** A file of a release. */
export function lasting(key: string, contentType: string, body: Upload["body"]): Upload {
  return { key, body, contentType, cacheControl: forever, isPublic: true };
}

import { Failure, jsonOf } from "@slipway/core";
import type { Bucket, Upload } from "./bucket.ts";
import { discoveryPath, discoverySchema } from "./documents.ts";
import { type Address, formatAddress, type Platform } from "./names.ts";

export type LayoutName = "static" | "listing";

export const usualBase = "/v1/providers/";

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

  // These two are plain files beside the folders, as a listing server takes any folder there for a version.
  claim(version: string): string {
    return `${this.root}${version}_claim.json`;
  }

  staged(version: string, { os, arch }: Platform): string {
    return `${this.root}${version}_${os}_${arch}.staged`;
  }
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
  return { key, body: `${JSON.stringify(document)}\n`, contentType: "application/json", cacheControl: "no-cache" };
}

/** A file of a release. */
export function lasting(key: string, contentType: string, body: Upload["body"]): Upload {
  return { key, body, contentType, cacheControl: forever };
}

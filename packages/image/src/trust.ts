import { X509Certificate } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { createSecureContext, getCACertificates, type SecureContext } from "node:tls";
import { kindOfPath, UsageError } from "@slipway/core";

/** The certificates of a PEM text, written out afresh, as OpenSSL skips indented ones without a word. */
export function parseCertificates(text: string): string {
  const blocks = [...text.matchAll(/-----BEGIN CERTIFICATE-----([^-]*)-----END CERTIFICATE-----/g)];
  if (blocks.length === 0)
    throw new UsageError({
      message: "It holds no certificate.",
      fix: "Give PEM text, which starts with -----BEGIN CERTIFICATE-----.",
    });
  return blocks
    .map(([, base64 = ""], index) => {
      try {
        return new X509Certificate(Buffer.from(base64, "base64")).toString();
      } catch {
        throw new UsageError(`Certificate ${index + 1} is damaged.`);
      }
    })
    .join("");
}

/** Whoever Docker would trust for this registry, and the given authority. */
export async function trustFor(registry: string, ca: string | undefined): Promise<SecureContext> {
  const folder = join("/etc/docker/certs.d", registry);
  const names = kindOfPath(folder) === "folder" ? await readdir(folder).catch(() => []) : [];
  const dockers = await Promise.all(
    names.filter((name) => name.endsWith(".crt")).map((name) => readFile(join(folder, name), "utf8").catch(() => "")),
  );
  const all = [...getCACertificates("default"), ...getCACertificates("system"), ...dockers, ca ?? ""];
  return createSecureContext({ ca: [...new Set(all)].filter(Boolean) });
}

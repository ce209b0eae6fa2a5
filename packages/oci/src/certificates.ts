import { X509Certificate } from "node:crypto";
import { UsageError } from "@slipway/core";

/** The certificates of a PEM text, formatted again, because OpenSSL silently skips indented ones. */
export function parseCertificates(text: string): string {
  const blocks = [...text.matchAll(/-----BEGIN CERTIFICATE-----([^-]*)-----END CERTIFICATE-----/g)];
  if (blocks.length === 0)
    throw new UsageError({
      message: "The text holds no certificate.",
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

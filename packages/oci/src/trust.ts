import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { createSecureContext, getCACertificates, type SecureContext } from "node:tls";
import { kindOfPath, memo } from "@slipway/core";

const trusted = memo<SecureContext>();

/** Whoever Docker would trust for this registry, and the given authority. */
export function trustFor(registry: string, ca: string | undefined): Promise<SecureContext> {
  return trusted(JSON.stringify([registry, ca]), () => readTrust(registry, ca));
}

async function readTrust(registry: string, ca: string | undefined): Promise<SecureContext> {
  const folder = join("/etc/docker/certs.d", registry);
  const names = kindOfPath(folder) === "folder" ? await readdir(folder).catch(() => []) : [];
  const dockers = await Promise.all(
    names.filter((name) => name.endsWith(".crt")).map((name) => readFile(join(folder, name), "utf8").catch(() => "")),
  );
  const all = [...getCACertificates("default"), ...getCACertificates("system"), ...dockers, ca ?? ""];
  return createSecureContext({ ca: [...new Set(all)].filter(Boolean) });
}

import { type ConnectionOptions, createSecureContext, getCACertificates, type SecureContext } from "node:tls";
import { memo } from "@slipway/core";
import type { Dispatcher } from "undici";
import { parseProxy } from "./route.ts";

export interface TlsSettings extends Pick<ConnectionOptions, "ca" | "cert" | "key" | "servername"> {
  /** PEM certificates to trust besides the machine's. `ca`, in contrast, replaces the machine's. */
  extraCa?: string[];
  skipVerify?: boolean;
}

/** Reading the machine's certificates takes about 0.1 s. */
const secureContexts = memo<SecureContext>();

function loadSecureContext({ ca, cert, key, extraCa = [] }: TlsSettings): Promise<SecureContext> {
  return secureContexts(JSON.stringify([ca, cert, key, extraCa]), () => {
    const trusted = ca ?? [...new Set([...getCACertificates("default"), ...getCACertificates("system"), ...extraCa])];
    return Promise.resolve(createSecureContext({ ca: trusted, cert, key }));
  });
}

/** The connections to one origin, direct or through a proxy. */
export async function createDispatcher(url: URL, proxy: string | undefined, tls: TlsSettings): Promise<Dispatcher> {
  const { Pool, ProxyAgent } = await import("undici");
  const { servername, skipVerify } = tls;
  const connect =
    url.protocol === "https:"
      ? { secureContext: await loadSecureContext(tls), servername, ...(skipVerify && { rejectUnauthorized: false }) }
      : {};
  // undici's own timeouts restart with every byte, so the client has a deadline instead.
  const options = { headersTimeout: 0, bodyTimeout: 0, allowH2: false };
  if (proxy === undefined) return new Pool(url.origin, { ...options, connect });

  // The message leaves the URL out, as it may hold a password.
  const uri = parseProxy(proxy)?.href;
  if (!uri) throw new Error("the address of the proxy is not a valid URL");
  const proxyTls = proxy.startsWith("https:")
    ? { secureContext: await loadSecureContext({ extraCa: tls.extraCa }) }
    : undefined;
  return new ProxyAgent({ ...options, uri, requestTls: connect, proxyTls });
}

// The proxy variables, read as Go reads them, so that Slipway takes the same route as kubectl, docker and Terraform.
// undici's EnvHttpProxyAgent differs: it has no CIDR ranges, proxies loopback, and uses HTTP_PROXY for HTTPS too.
import { BlockList, isIP } from "node:net";
import type { Environment } from "@slipway/core";

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** The proxy for a URL, or `undefined` for a direct connection. */
export function proxyFor(url: URL, env: Environment): string | undefined {
  const variable = (name: string): string | undefined => env[name] || env[name.toLowerCase()] || undefined;
  const exceptions = (variable("NO_PROXY") ?? "").toLowerCase().match(/[^\s,]+/g) ?? [];
  if (isLoopback(url) || exceptions.some((entry) => matches(url, entry))) return undefined;
  const proxy = variable(url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY");
  return proxy && (proxy.includes("://") ? proxy : `http://${proxy}`);
}

function matches(url: URL, entry: string): boolean {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  if (entry === "*" || entry === host) return true;
  const [, network, bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (network) return isInRange(host, network, Number(bits));

  const [, name = "", port] = /^\*?(.*?)(?::(\d+))?$/.exec(entry) ?? [];
  if (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  return url.hostname === name || url.hostname.endsWith(name.startsWith(".") ? name : `.${name}`);
}

function isInRange(address: string, network: string, bits: number): boolean {
  const version = isIP(address);
  if (version === 0 || version !== isIP(network) || bits > (version === 4 ? 32 : 128)) return false;
  const [range, family] = [new BlockList(), version === 4 ? "ipv4" : "ipv6"] as const;
  range.addSubnet(network, bits, family);
  return range.check(address, family);
}

// Why a connection failed, in words that fit the route that it took: direct, or through a proxy.
import { causeOf } from "@slipway/core";

export interface Route {
  /** Whether this server has responded to an earlier request. */
  wasReachable: boolean;
  /** The proxy's address as the user wrote it. It may hold a password. */
  proxy?: string;
}

/** `undefined` if it is not valid. After an unencoded `#`, `?` or `/`, a part of the password would pass for the host. */
export function parseProxy(address: string): URL | undefined {
  // undici always lets a SOCKS proxy resolve the host's name, which is what socks5h means.
  const url = URL.parse(address.replace(/^socks5h:/, "socks5:"));
  const isValid =
    url && /^(https?|socks5?):$/.test(url.protocol) && !(url.pathname + url.search + url.hash).includes("@");
  return isValid ? url : undefined;
}

/** The status with which a proxy refused the request. undici has it only as text. */
export function proxyStatusOf(error: unknown): number | undefined {
  const [, status] = /^Proxy (?:response|Authentication Required) \((\d{3})\)/.exec(causeOf(error)) ?? [];
  return status === undefined ? undefined : Number(status);
}

export function describeCause(error: unknown, { proxy = "" }: Route): string {
  const [host, status] = [parseProxy(proxy)?.host, proxyStatusOf(error)];
  if (host && status) return `the proxy ${host} answered ${status}`;
  // Node's own advice is about a flag that Slipway does not need.
  const cause = causeOf(error).replace(/; if the root CA is installed locally.*/s, "");
  return cause.trim() + (host ? `, through the proxy ${host}` : "");
}

export function adviseRoute(url: URL, error: unknown, { proxy }: Route): string {
  const variable = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  if (proxy === undefined) return `Check that this machine has a route to it, or set ${variable}.`;
  const login = "In its user name and password, percent-encode special characters: write %23 for #, and %40 for @.";
  if (!parseProxy(proxy)) return `A proxy's address starts with http://, https:// or socks5://. ${login}`;
  const status = proxyStatusOf(error);
  if (status === 407) return `The proxy needs a valid login, as in http://USER:PASSWORD@HOST:PORT. ${login}`;
  const check = status
    ? `Check that the proxy ${status === 403 ? "allows" : "can reach"} that host.`
    : "Check the proxy's address. Most proxies take http://, also for HTTPS requests.";
  return `${check} To connect without the proxy, add ${url.hostname} to NO_PROXY.`;
}

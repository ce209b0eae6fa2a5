import { expect, test } from "vitest";
import { proxyFor } from "./proxy.ts";

test.each([
  ["https://a.test", { HTTPS_PROXY: "http://one", HTTP_PROXY: "http://two" }, "http://one"],
  ["http://a.test", { HTTPS_PROXY: "http://one", http_proxy: "http://two" }, "http://two"],
  ["https://a.test", { HTTP_PROXY: "http://two" }, undefined],
  ["https://a.test", { HTTPS_PROXY: "", https_proxy: "one:3128" }, "http://one:3128"],
  ["https://a.test", { https_proxy: "socks5://one", no_proxy: "b.test" }, "socks5://one"],
  ["https://a.test", { HTTPS_PROXY: "http://one", no_proxy: "a.test" }, undefined],
  ["https://localhost:5000", { HTTPS_PROXY: "http://one" }, undefined],
  ["https://[::1]", { HTTPS_PROXY: "http://one" }, undefined],
])("%s with %j goes through %s", (url, env, proxy) => {
  expect(proxyFor(new URL(url), env)).toBe(proxy);
});

test.each([
  ["*", "a.test", true],
  ["b.test, A.test", "a.test", true],
  ["a.test", "www.a.test", true],
  ["a.test", "data.test", false],
  [".a.test", "www.a.test", true],
  [".a.test", "a.test", false],
  ["*.a.test", "www.a.test", true],
  ["a.test:443", "a.test", true],
  ["a.test:443", "a.test:8443", false],
  ["10.0.0.0/8", "10.1.2.3:6443", true],
  ["10.0.0.0/8", "11.1.2.3", false],
  ["10.0.0.0/99", "10.1.2.3", false],
  ["fd00::/8", "[fd00::1]", true],
  ["fd00::1", "[fd00::1]", true],
])("NO_PROXY=%s excludes %s: %s", (NO_PROXY, host, isDirect) => {
  expect(proxyFor(new URL(`https://${host}`), { HTTPS_PROXY: "one", NO_PROXY }) === undefined).toBe(isDirect);
});

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formatShasums, parseShasums } from "./release/checksums.ts";
import { sortByVersion } from "./registry/documents.ts";
import { fileNames, formatAddress, parseAddress, parseVersion, parseZipName } from "./names.ts";

test("an address is folded as clients fold it", () => {
  expect(formatAddress(parseAddress("Registry.Example.com:443/Acme/My-Demo"))).toBe(
    "registry.example.com/acme/my-demo",
  );
  expect(parseAddress("localhost:8443/a/b").host).toBe("localhost:8443");
});

test.each([
  "acme/demo",
  "https://a.test/acme/demo",
  "a.test/acme/demo/x",
  "a.test/ac--me/demo",
  "a.test/acme/de_mo",
  "a.test/../demo",
  "me@a.test/a/b",
])("%s is no address", (text) => {
  expect(() => parseAddress(text)).toThrow("is not a source address");
});

test.each([
  ["v1.2.3", "1.2.3"],
  ["V1.2.3-rc.1", "1.2.3-rc.1"],
])("%s means %s", (text, version) => {
  expect(parseVersion(text)).toBe(version);
});

test.each(["1.2", "01.2.3", "1.2.3.4", "vv1.2.3", "=1.2.3", "latest", "1.2.3-", "1.2.3/../4"])(
  "%s is no version",
  (text) => {
    expect(() => parseVersion(text)).toThrow("is not a semantic version");
  },
);

const version = fc
  .tuple(fc.nat(12), fc.nat(12), fc.nat(12), fc.constantFrom("", "-rc.1", "-a-b"))
  .map(([a, b, c, pre]) => `${a}.${b}.${c}${pre}`);

test("a zip's name gives back its version and platform, and is not taken for another provider's", async () => {
  const word = fc.stringMatching(/^[a-z\d]{1,7}$/);
  await fc.assert(
    fc.property(version, word, word, (one, os, arch) => {
      const name = fileNames({ type: "demo-two" }, one).zip({ os, arch });
      expect(parseZipName({ type: "demo-two" }, name)).toEqual({ version: one, platform: { os, arch } });
      expect(parseZipName({ type: "demo" }, name)).toBeUndefined();
    }),
    { seed: 4 },
  );
});

test("checksums survive writing and reading, in one order, with no blank line", async () => {
  await fc.assert(
    fc.property(fc.dictionary(fc.stringMatching(/^[\w.-]{1,20}$/), fc.stringMatching(/^[\da-f]{64}$/)), (sums) => {
      const entries = Object.entries(sums);
      const text = formatShasums(new Map(entries));
      expect(parseShasums(text)).toEqual(new Map(entries));
      expect(formatShasums(new Map(entries.toReversed()))).toBe(text);
      expect(text).not.toMatch(/^\n|\n\n/);
    }),
    { seed: 5 },
  );
});

test("versions are ordered as numbers, and none is lost", () => {
  const ordered = sortByVersion(["1.10.0", "v2", "1.2.0", "1.10.0-rc.1"].map((one) => ({ version: one })));
  expect(ordered.map((one) => one.version)).toEqual(["v2", "1.2.0", "1.10.0-rc.1", "1.10.0"]);
});

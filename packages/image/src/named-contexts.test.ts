import { hash } from "node:crypto";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isPinned, parseNamedContexts } from "./named-contexts.ts";
import { hashInputs } from "./build-spec.ts";

const directory = import.meta.dirname;
const parse = (text) => parseNamedContexts(text, { directory });
const spec = { builder: "docker", platforms: ["linux/amd64"], buildArgs: { A: "b" } };
const hashOf = (named) => hashInputs(spec, { files: [["a", "b"]], instructions: "c", named });

test("a context is a folder, an image or a URL, and its name may be an image's", () => {
  const lines = [
    "# why",
    "here = .",
    "golang:1.26=docker://a.test/go:1",
    "oci=oci-layout://.:v1",
    "g=git@a.test:b.git",
  ];
  expect(parse(lines.join("\r\n"))).toEqual([
    { name: "here", source: directory, folder: directory },
    { name: "golang:1.26", source: "docker-image://a.test/go:1" },
    { name: "oci", source: `oci-layout://${directory}:v1`, folder: directory },
    { name: "g", source: "git@a.test:b.git" },
  ]);
});

test.each([
  ["../common", "Line 1: It is not NAME=SOURCE"],
  ["a=.\na=..", "Line 2: a is given twice"],
  ["a=missing", "missing"],
  ["a=ftp://a.test/b", "is not a kind of build context"],
  ["a=https://user:token@a.test/b.git", "must not contain a login"],
  ["a=ssh://user:password@a.test/b.git", "must not contain a login"],
])("%j is refused", (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test.each([
  [".", true],
  [`docker-image://a.test/b@sha256:${"0".repeat(64)}`, true],
  [`https://a.test/b.git#${"0".repeat(40)}:folder`, true],
  ["docker-image://a.test/b:1", false],
  ["https://a.test/b.git#main", false],
])("whether %s is pinned: %s", (source, pinned) => {
  expect(parse(`a=${source}`).map(isPinned)).toEqual([pinned]);
});

test("without named contexts, the hash is the one in tags that registries already hold", () => {
  expect(hashOf([])).toBe(hash("sha256", '["docker","",["linux/amd64"],[["A","b"]],"c",[["a","b"]]]'));
});

test("names and files count in the hash, and the order and the checkout's place do not", async () => {
  const contents = fc.dictionary(fc.constantFrom("a", "b", "c"), fc.constantFrom("one", "two"));
  const at = (root, entries) =>
    entries.map(([name, text]) => ({ name, source: root + name, folder: root + name, files: [["f", text]] }));
  await fc.assert(
    fc.property(contents, contents, (one, other) => {
      const [first, second] = [Object.entries(one).sort(), Object.entries(other).sort()];
      const isSame = hashOf(at("/here/", first)) === hashOf(at("/there/", second.toReversed()));
      expect(isSame).toBe(String(first) === String(second));
    }),
    { seed: 12, numRuns: 500 },
  );
});

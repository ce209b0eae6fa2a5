import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseManifests } from "./manifests.ts";
import { decodeJson, encodeJson } from "./yaml.ts";

const head = "apiVersion: a.test/v1\nkind: Thing\nmetadata: { name: a }\n";
const ours = (text) => parseManifests(text, "file").map(({ object }) => decodeJson(encodeJson(object.spec)));

/** kubectl needs no cluster for this. */
function kubectls(text) {
  const printed = execFileSync("kubectl", ["annotate", "--local", "--filename=-", "--output=json", "a=b"], {
    input: text,
    encoding: "utf8",
    env: { ...process.env, KUBECONFIG: "/dev/null" },
  });
  return printed.split(/^(?=\{)/m).map((json) => decodeJson(json).spec);
}

test("plain scalars mean what they mean to kubectl", async () => {
  const known =
    "0644 0o644 089 0x1F 0b11 -0b11 1_000 1e3 .5 5. +1 -0x1 yes on y No OFF n oN ~ null NULL 2024-01-02 1:30 = 9223372036854775807 -9223372036854775808 1.10 0.0.1".split(
      " ",
    );
  const random = (await fc.sample(fc.stringMatching(/^[-+]?[01789._exob]{1,5}$/), { seed: 8, numRuns: 1500 })).filter(
    (text) => !/^\.\.\.|e[\d_]{2}/.test(text),
  );
  const text = `${head}spec:\n${[...known, ...random].map((scalar) => `  "${scalar}": ${scalar}\n`).join("")}`;
  expect(ours(text)).toEqual(kubectls(text));
});

test.each([
  ["anchors and merges", `${head}spec:\n  a: &a { x: 1, z: [1] }\n  b: { <<: *a, x: 2 }\n  c: *a\n`],
  [
    "keys that are not strings, and keys that clients rename",
    `${head}spec: { 1: a, on: b, 0x10: c, default: d, enum: e, from: f, x-kubernetes-list-type: g, __proto__: h }\n`,
  ],
  ["a repeated key", `${head}spec: { a: 1, a: 2 }\n`],
  ["tags and quotes", `${head}spec: [!!str 1, "0644", 'yes', !!binary aGk=, !!float 1.5]\n`],
  ["empty documents and comments", `---\n# none\n---\n${head}spec: 1\n---\n---\n${head}spec: 2\n---\n`],
  ["a List", `apiVersion: v1\nkind: List\nitems:\n${`- ${head}spec: 1`.replaceAll("\n", "\n  ")}\n`],
  [
    "JSON with tabs",
    '{\n\t"apiVersion": "a.test/v1", "kind": "Thing", "metadata": {"name": "a"},\n\t"spec": [1.5, "\\u00e9", 9007199254740993]\n}',
  ],
  ["CRLF", `${head}spec:\n  a: |\n    one\n    two\n  b: >-\n    three\n    four\n`.replaceAll("\n", "\r\n")],
  ["a flow collection that is not indented", `${head}spec:\n  a: [\n    1,\n  ]\n  b: {\n  "c": 1\n  }\n`],
  ["a quoted text that is not indented", `${head}spec:\n  a: "one\n  two"\n`],
])("%s read as with kubectl", (_, text) => {
  expect(ours(text)).toEqual(kubectls(text));
});

const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const bomb = Array.from(
  { length: 30 },
  (_, level) => `  l${level + 1}: &l${level + 1} [${Array(9).fill(`*l${level}`).join()}]\n`,
).join("");

test.each([
  ["deep YAML", `${head}spec: ${nested(100_000)}`, "nested over the limit of 200"],
  ["YAML just too deep", `${head}spec: ${nested(200)}`, "nested over the limit of 200"],
  ["deep JSON", `{"spec": ${nested(100_000)}}`, "nested over the limit of 200"],
  ["an alias of itself", `${head}spec: &a [*a]`, "cannot be read"],
  ["an alias bomb", `${head}spec:\n  l0: &l0 x\n${bomb}`, "aliases expanded"],
  ["an object with no name", "apiVersion: v1\nkind: ConfigMap\n", "has no metadata.name"],
])("%s is refused", (_, text, cause) => {
  expect(() => parseManifests(text, "file")).toThrow(cause);
});

test("200 levels are within the limit", () => {
  expect(ours(`${head}spec: ${nested(199)}`)).toHaveLength(1);
});

test("a syntax error gives its line, and does not quote the file", () => {
  expect(() => parseManifests(`${head}stringData:\n  password: hunter2: a\n`, "file")).toThrow(
    expect.objectContaining({ problems: [{ message: expect.not.stringContaining("hunter2"), file: "file", line: 5 }] }),
  );
});

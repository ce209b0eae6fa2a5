import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rmSync } from "node:fs";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { readText } from "./files.ts";
import { duration, flag, httpUrl, list, oneOf, pairs, pathOrContent, verbatim } from "./input.ts";
import { PlannedFiles } from "./planned-files.ts";

const directory = mkdtempSync(join(tmpdir(), "input-"));
afterAll(() => rmSync(directory, { recursive: true }));
const place = { directory, jobFolder: directory, planned: new PlannedFiles(), env: {} };
const traits = { description: "" };

test.each([
  ["TRUE", true],
  ["yes", true],
  ["False", false],
  ["off", false],
])("the boolean %s is %s", (text, value) => {
  expect(flag(traits).parse(text, place)).toBe(value);
});

test("a misspelt boolean is refused, not taken for false", () => {
  expect(() => flag(traits).parse("ture", place)).toThrow('"ture" is neither true nor false');
});

test("a list reads the same however its entries are separated", async () => {
  const entry = fc.stringMatching(/^[a-z/.*-]{1,8}(\{a,b\})?$/);
  const separator = fc.constantFrom(",", ", ", "\n", "\r\n", "\n\n", ",\n  ");
  await fc.assert(
    fc.property(fc.uniqueArray(entry, { minLength: 1 }), separator, async (entries, between) => {
      expect(await list(traits, verbatim).parse(entries.join(between) + between, place)).toEqual(entries);
    }),
    { seed: 1 },
  );
});

test("every bad entry of a list is reported", async () => {
  await expect(list(traits, oneOf("plan")).parse("a, plan, b", place)).rejects.toThrow(
    /"a" is not plan.\n"b" is not plan/,
  );
});

test("pairs are split on lines only, and at the first =", () => {
  expect(pairs(traits).parse("A=1,2\r\n\n# note\n  B=x=y\nC=", place)).toEqual({ A: "1,2", B: "x=y", C: "" });
});

test("a line that is no pair is named by its number, never quoted", () => {
  expect(() => pairs(traits).parse("A=1\nhunter two", place)).toThrow(/^Line 2 is not KEY=VALUE.$/);
});

test.each([
  ["180", 180],
  ["90s", 90],
  ["2m30s", 150],
  ["1H", 3600],
])("%s is %s seconds", (text, seconds) => {
  expect(duration(text)).toBe(seconds * 1000);
});

test.each(["0", "-5", "soon", "1.5", "25h"])("%s is no duration", (text) => {
  expect(() => duration(text)).toThrow("is not a duration");
});

test("a URL needs its scheme, and may not carry a password", () => {
  expect(httpUrl("HTTPS://S3.example.com/")).toBe("https://s3.example.com");
  expect(() => httpUrl("s3.example.com:9000")).toThrow("https://");
  expect(() => httpUrl("https://a:hunter2@s3.example.com")).toThrow(/^The URL must not contain a password.$/);
});

test("a document is the same by path, by content and in base64", async () => {
  const text = `kind: Config\nusers: []\n# ${"x".repeat(80)}\n`;
  writeFileSync(join(directory, "config"), `\uFEFF${text}`);
  const base64 = Buffer.from(text).toString("base64");
  for (const given of ["config", text, base64, base64.replace(/.{76}/g, "$&\n")])
    expect((await pathOrContent(given, place)).text).toBe(text);
});

test("content that lost its line breaks is not repeated in the error", async () => {
  await expect(pathOrContent("token: hunter2 kind: Config", place)).rejects.toThrow(/^The value is neither/);
});

test("an endless file, and one that is not UTF-8, are refused", async () => {
  await expect(readText("/dev/zero")).rejects.toThrow("over the limit of 1 MiB");
  writeFileSync(join(directory, "wide"), Buffer.from("\uFEFFa: b", "utf16le"));
  await expect(readText(join(directory, "wide"))).rejects.toThrow("not UTF-8");
});

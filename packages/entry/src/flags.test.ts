import { loadStep } from "./catalog.ts";
import { expect, test } from "vitest";
import { readFlags } from "./flags.ts";
import { inputsOf } from "./step-inputs.ts";

const inputs = inputsOf(await loadStep("provider-publish"));
const read = (line) => readFlags(line.split(" "), inputs);

test.each([
  ["--bucket a --version=1.0.0", { bucket: "a", version: "1.0.0" }],
  ["--dry-run --bucket a", { "dry-run": "true", bucket: "a" }],
  ["--dry-run false --no-verify", { "dry-run": "false", verify: "false" }],
  ["--platforms a --platforms b,c", { platforms: "a\nb,c" }],
  ["--s3cfg ~/.s3cfg --json", { s3cfg: "~/.s3cfg" }],
])("%s", async (line, expected) => {
  const { source, mistakes } = await read(line);
  expect(mistakes).toEqual([]);
  expect(Object.fromEntries([...source].map(([name, { text }]) => [name, text]))).toEqual(expected);
});

test.each([
  ["--gpg-passphrase hunter2", "Use SLIPWAY_GPG_PASSPHRASE or --gpg-passphrase-file"],
  ["--s3cfg=[default]\nsecret_key=hunter2", "--s3cfg is a secret"],
  ["--gpg-pasphrase hunter2", "Did you mean `--gpg-passphrase`?"],
  ["--bucket", "needs a value"],
  ["--dry-run hunter2", "Argument 2 is not a flag"],
  ["--bucket -hunter2", "needs a value"],
  ["--dry-run=true -hunter2", "Argument 2 is not a flag"],
  ["--namespace a", "is an input of another step"],
  ["--gpg-passphrase-file /nowhere", "cannot be read"],
])("%j is refused without repeating a value", async (line, cause) => {
  const { mistakes } = await read(line);
  expect(mistakes.map(({ message, fix }) => `${message} ${fix}`)).toEqual([expect.stringContaining(cause)]);
  expect(JSON.stringify(mistakes)).not.toContain("hunter2");
});

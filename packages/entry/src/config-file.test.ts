import { expect, test } from "vitest";
import { parseConfig } from "./config-file.ts";

const settings = (text) => {
  const { source, mistakes } = parseConfig(text, "slipway.yaml");
  expect(mistakes).toEqual([]);
  return Object.fromEntries([...source].map(([name, setting]) => [name, setting.text]));
};

test("values stay as they are written", () => {
  expect(settings("version: 1.10\ntag: 0123\nnamespace: no\nbucket: ~\nimage:\n")).toEqual({
    version: "1.10",
    tag: "0123",
    namespace: "no",
    bucket: "",
    image: "",
  });
});

test("lists and pairs may be YAML collections", () => {
  expect(settings("platforms: [linux/amd64, darwin/arm64]\nbuild-args:\n  A: 1\n  B:\n")).toEqual({
    platforms: "linux/amd64\ndarwin/arm64",
    "build-args": "A=1\nB=",
  });
});

test("CRLF, capitals, blank lines and comments change nothing", () => {
  expect(settings("---\r\n# ours\r\n\r\nNamespace: acme  \r\nPULL-SECRET: auth # note\r\n")).toEqual({
    namespace: "acme",
    "pull-secret": "auth",
  });
});

test("a lone CR ends a line too", () => {
  expect(settings("namespace: acme\rbucket: b\r")).toEqual({ namespace: "acme", bucket: "b" });
});

test.each(["", "# nothing yet\n", "---\n"])("%j holds no settings", (text) => {
  expect(settings(text)).toEqual({});
});

test.each([
  ["namspace: acme", '"namspace" is not a setting. Did you mean `namespace`?'],
  ["pull_secret: a", "Did you mean `pull-secret`?"],
  ["registry-password: hunter2", "`registry-password` is a secret"],
  ["kubeconfig: |\n  users: []\n  token: hunter2", "`kubeconfig` is a secret"],
  ["terraform-env:\n  TOKEN: hunter2", "`terraform-env` is a secret"],
  ["mode: destroy", "applies to one run only"],
  ["bucket: [a, b]", "takes a single value"],
  ["bucket: a\nBucket: b", "set twice"],
  ['gpg-passphrase: "hunter2', "not valid YAML"],
  ["- bucket", "lines of `name: value`"],
  ["bucket: *hunter2", "alias"],
])("%j is refused", (text, cause) => {
  const { mistakes } = parseConfig(text, "slipway.yaml");
  expect(mistakes.map(({ message, fix }) => `${message} ${fix}`)).toEqual([expect.stringContaining(cause)]);
  expect(JSON.stringify(mistakes)).not.toContain("hunter2");
});

test("a path to a kubeconfig is no secret", () => {
  expect(settings("kubeconfig: ~/.kube/staging")).toEqual({ kubeconfig: "~/.kube/staging" });
});

test("each mistake has its line", () => {
  expect(parseConfig("bucket: a\n\nbuckit: b\nmode: plan\n", "f").mistakes.map(({ line }) => line)).toEqual([3, 4]);
});

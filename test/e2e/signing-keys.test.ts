import { afterAll, beforeAll, expect, test } from "vitest";
import { findSigner } from "../../packages/provider/src/signing/signature.ts";
import { unlockKey } from "../../packages/provider/src/signing/signing-key.ts";
import { folderWith, must, start, unique } from "./support/programs.ts";
import { newKey, newRegistry, releaseOf, requiring } from "./support/registry.ts";

const home = folderWith({ "gpg-agent.conf": "s2k-count 65536\n" });
const passphrase = unique("pass phrase");
const gpg = (secret, ...args) =>
  must("gpg", [
    `--homedir=${home}`,
    "--batch",
    "--armor",
    "--pinentry-mode=loopback",
    `--passphrase=${secret}`,
    ...args,
  ]);
const keys = {};

async function make(name, secret, algorithm, usage, expiry, ...options) {
  const created = await gpg(
    secret,
    ...options,
    "--status-fd=1",
    "--quick-generate-key",
    name,
    algorithm,
    usage,
    expiry,
  );
  const fingerprint = /KEY_CREATED \w (\w+)/.exec(created)[1];
  keys[name] = {
    fingerprint,
    id: fingerprint.slice(-16),
    armored: await gpg(secret, "--export-secret-keys", fingerprint),
  };
}

beforeAll(async () => {
  await make("plain", "", "rsa2048", "sign", "never");
  await make("locked", passphrase, "rsa2048", "sign", "never");
  await make("expired", "", "rsa2048", "sign", "1d", "--faked-system-time=20200101T000000");
  await make("expiring", "", "rsa2048", "sign", "10d");
  await make("curve", "", "ed25519", "sign", "never");
  await make("parent", passphrase, "rsa2048", "cert", "never");
  await gpg(passphrase, "--quick-add-key", keys.parent.fingerprint, "rsa2048", "sign");
  keys.subkey = { ...keys.parent, armored: await gpg(passphrase, "--export-secret-subkeys", keys.parent.fingerprint) };
  await gpg("", "--quick-add-key", keys.plain.fingerprint, "rsa2048", "encr");
  keys.stub = { armored: await gpg("", "--export-secret-subkeys", keys.plain.fingerprint) };
  keys.both = { armored: await gpg("", "--export-secret-keys", keys.plain.fingerprint, keys.expiring.fingerprint) };
  keys.public = { armored: await gpg("", "--export", keys.plain.fingerprint) };
});
afterAll(() => start("gpgconf", [`--homedir=${home}`, "--kill", "all"]));

async function unlock(choice) {
  const warnings = [];
  const key = await unlockKey({ log: { warn: (text) => warnings.push(text) }, conceal: () => undefined }, choice);
  const data = Buffer.from("sums");
  expect(key.publicKey).not.toContain("PRIVATE");
  return { ...(await findSigner(data, await key.sign(data), [key.publicKey])), warnings };
}

test.each([
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["indentation", (text) => text.replace(/^/gm, "    ")],
  ["a BOM and blank lines around it", (text) => `\uFEFF\n\n${text}\n\n`],
  ["base64 on one line", (text) => btoa(text)],
  ["wrapped base64", (text) => btoa(text).replace(/.{76}/g, "$&\n")],
  ["escaped line breaks", (text) => text.replaceAll("\n", "\\n")],
])("gpg's export works with %s", async (_, mangle) => {
  expect(await unlock({ armored: mangle(keys.locked.armored), passphrase })).toMatchObject({
    id: keys.locked.id,
    warnings: [],
  });
});

test("a passphrase that is not needed does no harm", async () => {
  expect((await unlock({ armored: keys.plain.armored, passphrase })).id).toBe(keys.plain.id);
});

test("one of several keys can be chosen by id or by fingerprint", async () => {
  expect((await unlock({ ...keys.both, id: keys.plain.id })).id).toBe(keys.plain.id);
  expect(
    (await unlock({ armored: `${keys.plain.armored}\n${keys.curve.armored}`, id: keys.curve.fingerprint })).id,
  ).toBe(keys.curve.id);
});

test.each([
  ["expired", {}, "expired on 2020-01-0"],
  ["public", {}, "only a public key"],
  ["locked", {}, "protected by a passphrase"],
  ["locked", { passphrase: "wrong" }, "`gpg-passphrase` is not the passphrase"],
  ["both", {}, "holds several keys"],
  ["both", { id: "0123456789ABCDEF" }, "does not hold key 0123456789ABCDEF"],
  ["stub", {}, "is a stub"],
  ["parent", { passphrase }, "no key or subkey that is allowed to sign"],
  ["plain", { armored: "hunter2" }, "holds no armored OpenPGP key"],
])("the %s key with %j is refused", async (name, choice, cause) => {
  await expect(unlock({ armored: keys[name].armored, ...choice })).rejects.toThrow(cause);
});

test("a key that expires soon, or that old Terraform cannot read, gives a warning", async () => {
  expect((await unlock({ armored: keys.expiring.armored })).warnings).toEqual([expect.stringContaining("expires on")]);
  expect((await unlock({ armored: keys.curve.armored })).warnings).toEqual([
    expect.stringContaining("Terraform 1.5 cannot read it"),
  ]);
  expect((await unlock({ armored: (await newKey({ config: { v6Keys: true } })).privateKey })).warnings).toEqual([
    expect.stringContaining("before 1.12"),
  ]);
});

test("a signature is backdated for slow clocks, but not to before its key", async () => {
  const old = await newKey({ date: new Date(Date.now() - 86_400_000) });
  expect(Date.now() - (await unlock({ armored: old.privateKey })).signedAt).toBeGreaterThan(5 * 60_000);
  const { key, signedAt } = await unlock({ armored: keys.plain.armored });
  expect(signedAt.getTime()).toBeGreaterThanOrEqual(key.getCreationTime().getTime());
});

test("a release signed by a subkey, without the secret part of the primary key, installs on every client", async () => {
  const registry = await newRegistry();
  const env = { SLIPWAY_GPG_PRIVATE_KEY: keys.subkey.armored, SLIPWAY_GPG_PASSPHRASE: passphrase };
  expect(await registry.publish(await releaseOf("1.0.0"), {}, { env })).toMatchObject({
    status: 0,
    outputs: { "key-id": keys.parent.id },
  });
  for (const client of ["terraform-1.5.7", "terraform", "tofu"]) {
    expect(await must(client, ["init", "-no-color"], { cwd: requiring(registry.provider, "1.0.0") })).toContain(
      keys.parent.id,
    );
  }
});

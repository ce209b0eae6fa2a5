import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { kindOfPath, listed, UsageError, writeFiles } from "@slipway/core";
import { loadOpenpgp } from "./openpgp.ts";
import { idOf } from "./signing-key.ts";

export interface KeyFiles {
  privateKeyFile: string;
  publicKeyFile: string;
}

export function chooseKeyFiles(folder: string): KeyFiles {
  const files = {
    privateKeyFile: join(folder, "signing-key.private.asc"),
    publicKeyFile: join(folder, "signing-key.public.asc"),
  };
  const taken = Object.values(files).filter((file) => kindOfPath(file));
  if (taken.length > 0)
    throw new UsageError({
      message: `A key exists already: ${listed(taken)}. Slipway does not overwrite keys.`,
      fix: "Choose another `key-directory`.",
    });
  return files;
}

/** RSA in a version 4 packet, which every Terraform reads. It does not expire, as releases must outlive it. */
export async function generateKey(
  files: KeyFiles,
  owner: { name: string; email?: string },
  passphrase: string | undefined,
): Promise<string> {
  const openpgp = await loadOpenpgp();
  // A day early, so that a signature made at once can be backdated for clients with slow clocks.
  const date = new Date(Date.now() - 86_400_000);
  const { privateKey, publicKey } = await openpgp.generateKey({
    type: "rsa",
    rsaBits: 4096,
    userIDs: owner,
    subkeys: [],
    passphrase,
    date,
    format: "object",
  });
  // Making the key takes seconds, and another key may have been written there in that time.
  chooseKeyFiles(dirname(files.privateKeyFile));
  await mkdir(dirname(files.privateKeyFile), { recursive: true, mode: 0o700 });
  await writeFiles([
    { file: files.privateKeyFile, content: privateKey.armor(), mode: 0o600 },
    { file: files.publicKeyFile, content: publicKey.armor() },
  ]);
  return idOf(publicKey);
}

import { type Key, loadOpenpgp } from "./openpgp.ts";
import { idOf } from "./signing-key.ts";

export interface Signer {
  id: string;
  key: Key;
  signedAt: Date;
}

/** The first of the armored keys that has signed the data. As in clients, a key that has expired since still counts. */
export async function findSigner(
  data: Uint8Array,
  binarySignature: Uint8Array,
  armoredKeys: string[],
): Promise<Signer | undefined> {
  const openpgp = await loadOpenpgp();
  for (const armored of armoredKeys) {
    try {
      const keys = (await openpgp.readKeys({ armoredKeys: armored })).map((key) => key.toPublic());
      const signature = await openpgp.readSignature({ binarySignature });
      const message = await openpgp.createMessage({ binary: data });
      const config = { allowInsecureVerificationWithReformattedKeys: true };
      // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- it takes the overload for cleartext
      const [result] = (await openpgp.verify({ message, signature, verificationKeys: keys, date: null, config }))
        .signatures;
      await result?.verified;
      const key = result && keys.find((one) => one.getKeys(result.keyID).length > 0);
      if (key) return { id: idOf(key), key, signedAt: signature.packets[0]?.created ?? new Date(0) };
    } catch {
      // Not this key.
    }
  }
  return undefined;
}

export async function readIssuerId(binarySignature: Uint8Array): Promise<string | undefined> {
  const signature = await (await loadOpenpgp()).readSignature({ binarySignature }).catch(() => undefined);
  return signature?.getSigningKeyIDs()[0]?.toHex().toUpperCase();
}

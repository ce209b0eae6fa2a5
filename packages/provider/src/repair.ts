import { isDeepStrictEqual } from "node:util";
import { type Context, type Finding, gather, isRecord, jsonOf } from "@slipway/core";
import pLimit from "p-limit";
import type { Bucket } from "./bucket.ts";
import { parseShasums } from "./checksums.ts";
import { downloadSchema, inOrder, type ListedVersion, versionsSchema } from "./documents.ts";
import { announce } from "./index-documents.ts";
import { type Keys, keysOf } from "./layout.ts";
import { type Address, fileNames, isVersion, parseZipName } from "./names.ts";
import { defaultProtocols } from "./protocols.ts";
import { update } from "./update.ts";

/** Rebuilds a static registry's `versions` from the releases that are whole in the bucket. */
export async function repairRegistry(
  context: Context,
  bucket: Bucket,
  address: Address,
  dryRun: boolean,
): Promise<Finding[]> {
  const keys = await keysOf(bucket, "static", address);
  const findings = new Map<string, Finding>();
  const note = (rule: string, severity: Finding["severity"], subject: string, message: string): void => {
    findings.set(`${rule} ${subject}`, { rule, severity, subject, path: keys.versions, message });
  };
  const whole = new Map<string, ListedVersion>();
  const limit = pLimit(8);

  // The bucket is listed after each read of the document, so a release that is published meanwhile is never dropped.
  const change = async (document: unknown): Promise<unknown> => {
    const present = new Set((await bucket.list(keys.root)).keys());
    const names = new Set(
      [...present].flatMap((key) => /^([^/]+)(?:\/|_claim\.json$)/.exec(key.slice(keys.root.length))?.[1] ?? []),
    );
    await gather(
      [...names]
        .filter((name) => isVersion(name) && !whole.has(name))
        .map(async (version) => {
          const entry = await limit(() => entryIfWhole(bucket, keys, address, version, present));
          if (entry) whole.set(version, entry);
          else
            note(
              "unfinished",
              "warning",
              version,
              "Its publish was not finished, so it is not listed. Publishing the same build again finishes it.",
            );
        }),
    );

    const listed = versionsSchema.safeParse(document).data?.versions ?? [];
    const wanted = inOrder(
      [...whole.values()].map((entry) => ({ ...listed.find(({ version }) => version === entry.version), ...entry })),
    );
    if (isDeepStrictEqual(listed, wanted) && (document === undefined || versionsSchema.safeParse(document).success))
      return undefined;
    const verb = dryRun ? "would be" : "was";
    for (const { version } of wanted.filter((one) => !listed.some((other) => other.version === one.version)))
      note("repaired", "info", version, `It ${verb} added to the list.`);
    for (const { version } of listed.filter((one) => !whole.has(one.version)))
      note("repaired", "info", version, `It ${verb} taken off the list, as it is not whole in the bucket.`);
    return dryRun ? undefined : { ...(isRecord(document) && document), versions: wanted };
  };
  await update(context, bucket, { key: keys.versions, change });
  if (!dryRun && whole.size > 0) await announce(context, bucket);
  return [...findings.values()].filter(({ rule, subject }) => rule !== "unfinished" || !whole.has(subject));
}

/** The checksums say which platforms a release has, whichever tool published it. */
async function entryIfWhole(
  bucket: Bucket,
  keys: Keys,
  address: Address,
  version: string,
  present: Set<string>,
): Promise<ListedVersion | undefined> {
  const [names, folder] = [fileNames(address, version), keys.folder(version)];
  if (!present.has(folder + names.shasums) || !present.has(folder + names.signature)) return undefined;
  const sums = parseShasums((await bucket.get(folder + names.shasums))?.bytes.toString() ?? "");
  const platforms = [...sums.keys()].flatMap((name) => parseZipName(address, name)?.platform ?? []);
  const [first] = platforms;
  if (
    !first ||
    !platforms.every((one) => present.has(folder + names.zip(one)) && present.has(keys.download(version, one)))
  )
    return undefined;
  const download = downloadSchema.safeParse(
    jsonOf((await bucket.get(keys.download(version, first)))?.bytes.toString() ?? ""),
  ).data;
  return download && { version, protocols: download.protocols ?? defaultProtocols, platforms };
}

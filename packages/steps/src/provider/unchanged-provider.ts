import {
  breakingProblems,
  type Context,
  findGo,
  findingsTable,
  lenient,
  memo,
  type Result,
  UsageError,
  type Values,
} from "@slipway/core";
import {
  choosePlatforms,
  detectProtocols,
  formatAddress,
  isUnchanged,
  readPublished,
  type RegistryClient,
  requireAcceptedToken,
  type StoredVersion,
  type Verification,
  verifyRegistry,
} from "@slipway/provider";
import { buildTags, ldflags, platforms, providerDirectory } from "../inputs/provider.ts";

/** The inputs of provider-build that decide what the zips hold. */
export const sourceInputs = { providerDirectory: lenient(providerDirectory), platforms, ldflags, buildTags };

/** False also where it cannot be known: the provider is then built as usual. */
export async function isPublishedAlready(
  inputs: Values<typeof sourceInputs>,
  context: Context,
  stored: StoredVersion,
): Promise<boolean> {
  const { providerDirectory: directory, buildTags: tags, ldflags } = inputs;
  const go = await findGo(context).catch(() => undefined);
  if (!go || !directory) {
    context.log.info(
      `Without ${go ? "`provider-directory`" : "Go"}, it is not known whether the provider has changed.`,
    );
    return false;
  }
  // In a dry run, new generated code is not on disk.
  if (context.planned.files.some((file) => file.endsWith(".go"))) return false;
  const sources = {
    go,
    directory,
    tags,
    ldflags,
    address: stored.address,
    protocols: await detectProtocols(directory),
  };
  return isUnchanged(context, stored, sources, await choosePlatforms(context, go, inputs.platforms, false));
}

const verifications = memo<Verification>();

/**
 * Takes the place of a publish: the host must still serve the zips that were published. A pipeline finds that out in
 * its rehearsal, while the image builds.
 */
export async function verifyUnchanged(
  context: Context,
  client: RegistryClient,
  place: Omit<StoredVersion, "version">,
  { version, verify }: { version?: string; verify: boolean },
): Promise<Result<{ published: boolean; keyId: string; version: string }>> {
  if (version === undefined) throw new UsageError("`version` is not set, and `unchanged` needs it.");
  const { zips, keyId } = await readPublished({ ...place, version });
  if (verify) await requireAcceptedToken(client);
  const name = `${formatAddress(place.address)} ${version}`;
  const verification = verify
    ? await verifications(JSON.stringify([name, ...zips]), () => verifyRegistry(context, client, version, zips))
    : undefined;
  const findings = verification?.findings ?? [];
  const fix =
    "To mend damaged files, run provider-build and provider-publish for this version. After a change of key, run provider-resign.";
  const problems = breakingProblems(findings).map((problem) => ({ ...problem, fix }));
  return {
    summary:
      problems.length > 0 ? `${name} is in the bucket, but clients cannot install it` : `${name} is published already`,
    outputs: { published: false, keyId, version },
    table: findingsTable(findings),
    problems,
  };
}

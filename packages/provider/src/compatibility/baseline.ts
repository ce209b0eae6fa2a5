import type { Context } from "@slipway/core";
import { listPublishedVersions } from "../registry/published-versions.ts";
import type { RegistryClient } from "../registry/registry-client.ts";
import { chooseBaseline } from "./versioning.ts";

/** The published version to compare `version` with, or `undefined` if nothing is published. */
export async function findBaseline(
  context: Context,
  client: RegistryClient,
  version: string,
  isFirstRelease: boolean,
): Promise<string | undefined> {
  const published = await listPublishedVersions(context, client, isFirstRelease);
  return chooseBaseline(
    published.map((one) => one.version),
    version,
  );
}

import { join } from "node:path";
import { kindOfPath, parseJson, readText } from "@slipway/core";
import * as z from "zod";

export const manifestSchema = z.object({
  metadata: z.object({ protocol_versions: z.array(z.string().regex(/^\d+\.\d+$/)).min(1) }),
});

/** What registries assume of a release without a manifest. */
export const defaultProtocols = ["5.0"];

export async function readManifest(file: string): Promise<string[]> {
  return parseJson(await readText(file), manifestSchema, file).metadata.protocol_versions;
}

/** The plugin protocols of the provider in this folder: as its manifest says, or else as its libraries imply. */
export async function detectProtocols(folder: string | undefined): Promise<string[]> {
  if (folder === undefined) return defaultProtocols;
  const [manifest, goMod] = [join(folder, "terraform-registry-manifest.json"), join(folder, "go.mod")];
  if (kindOfPath(manifest)) return readManifest(manifest);
  return kindOfPath(goMod) && /terraform-plugin-framework v\S+\s*$/m.test(await readText(goMod))
    ? ["6.0"]
    : defaultProtocols;
}

/** The manifest is generated and not copied, so that a checkout's line endings do not change the checksums. */
export function formatManifest(protocols: string[]): string {
  return `${JSON.stringify({ version: 1, metadata: { protocol_versions: protocols } })}\n`;
}

import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Context } from "@slipway/core";
import type { Download } from "./documents.ts";
import type { RegistryClient } from "./registry-client.ts";
import { hashZip, type Digested } from "../release/unzip.ts";

/** Downloads a platform's zip, passes it to `use`, and removes it. */
export async function withServedZip<T>(
  context: Context,
  client: RegistryClient,
  download: Download,
  use: (zip: Digested) => Promise<T>,
): Promise<T> {
  const file = join(context.scratch, `${randomUUID()}.zip`);
  try {
    await client.saveFile(download.download_url, file);
    return await use(await hashZip(file));
  } finally {
    await rm(file, { force: true });
  }
}

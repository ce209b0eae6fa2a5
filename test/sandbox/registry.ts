import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { hash } from "bcryptjs";
import type { Site } from "./processes.ts";

/** An image registry that needs a login for everything. */
export async function startRegistry(site: Site, port: number): Promise<Record<string, string>> {
  const [address, username, password] = [`127.0.0.1:${port}`, "shipper", randomBytes(16).toString("hex")];
  await writeFile(site.path("htpasswd"), `${username}:${await hash(password, 4)}\n`);
  await writeFile(
    site.path("registry.yml"),
    JSON.stringify({
      version: "0.1",
      storage: { filesystem: { rootdirectory: site.path("registry") }, delete: { enabled: true } },
      http: { addr: address },
      auth: { htpasswd: { realm: "sandbox", path: site.path("htpasswd") } },
    }),
  );
  await site.start({
    program: "docker-registry",
    args: ["serve", site.path("registry.yml")],
    ready: async () => (await fetch(`http://${address}/v2/`)).status === 401,
  });
  return { SANDBOX_REGISTRY: address, SANDBOX_REGISTRY_USERNAME: username, SANDBOX_REGISTRY_PASSWORD: password };
}

import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

/** The certificate authorities that Docker is set up to trust for this registry. */
export async function readDockerAuthorities(registry: string): Promise<string[]> {
  const folder = join("/etc/docker/certs.d", registry);
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith(".crt"));
  return Promise.all(names.map((name) => readFile(join(folder, name), "utf8").catch(() => "")));
}

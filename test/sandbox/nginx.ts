import { mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Site } from "./processes.ts";

/** One nginx process with one `server` block. */
export async function startNginx(site: Site, server: string, ready: () => unknown): Promise<void> {
  const folder = await mkdtemp(site.path("nginx-"));
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${folder};`);
  await writeFile(
    join(folder, "nginx.conf"),
    `daemon off;
    master_process off;
    user root;
    pid ${folder}/pid;
    events {}
    http {
      access_log off;
      sendfile on;
      ${scratch.join("\n")}
      server { ${server} }
    }`,
  );
  await site.start({ program: "nginx", args: ["-e", "stderr", "-c", join(folder, "nginx.conf")], ready });
}

import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Site } from "./processes.ts";

/** Settings with which buildah runs in the sandbox, keeps its images there, and pulls from the mirror. */
export async function configureBuildah(site: Site, mirror: string): Promise<Record<string, string>> {
  const folder = site.path("home/.config/containers");
  const files = {
    // buildah looks for this helper even on the host's network, where it never runs it.
    netavark: "",
    "policy.json": JSON.stringify({ default: [{ type: "insecureAcceptAnything" }] }),
    "containers.conf": `[engine]
      helper_binaries_dir = ["${folder}"]
      [containers]
      netns = "host"
      default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]`,
    "storage.conf": `[storage]
      driver = "vfs"
      graphroot = "${site.path("buildah/images")}"
      runroot = "${site.path("buildah/run")}"`,
    "registries.conf": `unqualified-search-registries = ["docker.io"]
      [[registry]]
      prefix = "docker.io"
      location = "${mirror}"
      insecure = true
      [[registry]]
      location = "127.0.0.1:5000"
      insecure = true`,
  };
  await mkdir(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text, { mode: 0o755 });
  return {
    BUILDAH_ISOLATION: "chroot",
    CONTAINERS_CONF: join(folder, "containers.conf"),
    CONTAINERS_STORAGE_CONF: join(folder, "storage.conf"),
    CONTAINERS_REGISTRIES_CONF: join(folder, "registries.conf"),
  };
}

import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";

/** The sandbox's own group in one of the machine's hierarchies. */
export interface Cgroup {
  type: string;
  options: string;
  mountpoint: string;
  folder: string;
}

const rows = (file: string): string[] => readFileSync(file, "utf8").trim().split("\n");

/** Makes a group in every hierarchy. Containers' groups go below it, so they can all be removed afterwards. */
export function createCgroups(name: string): Cgroup[] {
  const memberships = rows("/proc/self/cgroup").map((row) => row.split(":"));
  return rows("/proc/self/mountinfo").flatMap((row) => {
    const [, , , root = "", mountpoint = ""] = row.split(" ");
    const [type = "", , options = ""] = row.split(" - ")[1]?.split(" ") ?? [];
    if (!type.startsWith("cgroup") || !mountpoint.startsWith("/sys/fs/cgroup")) return [];

    // In v2, a group that holds processes has no controllers to hand down; the root is exempt.
    const own = memberships.find(([, names = ""]) => options.split(",").includes(names.split(",")[0] ?? ""));
    const parent = own ? join(mountpoint, relative(root, own[2] ?? root)) : mountpoint;
    const folder = join(parent, name);
    mkdirSync(folder);
    // A v1 cpuset starts empty, and then accepts no process.
    for (const file of ["cpuset.cpus", "cpuset.mems"]) {
      if (own && existsSync(join(folder, file))) writeFileSync(join(folder, file), readFileSync(join(parent, file)));
    }
    return [{ type, options: own ? `rw,${own[1] ?? ""}`.replace("name=", "none,name=") : options, mountpoint, folder }];
  });
}

/** Fails with EBUSY while a process is left in the group or below it. */
export function removeCgroup(folder: string): void {
  if (!existsSync(folder)) return;
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) removeCgroup(join(folder, entry.name));
  }
  rmdirSync(folder);
}

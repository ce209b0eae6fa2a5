import { join } from "node:path";
import { commitAll } from "../../demo/team.ts";
import { bundle, folderWith, must, root } from "./programs.ts";

/** Installs Slipway outside the checkout, from `npm pack` or from a git URL, and returns the command's path. */
export async function install(from) {
  const [source, prefix] = [folderWith(), folderWith()];
  const tracked = await must("git", ["ls-files", "--", ":!dist", ":!test"], { cwd: root });
  await must("sh", ["-c", 'tar -cT - --ignore-failed-read | tar -xC "$0" && cp -r "$1/dist" "$0"', source, bundle], {
    cwd: root,
    input: tracked,
  });
  await must("git", ["init", "--quiet"], { cwd: source });
  await commitAll(source, "Release");
  const spec =
    from === "git" ? `git+file://${source}` : join(source, await must("npm", ["pack", "--silent"], { cwd: source }));
  await must("npm", ["install", "--global", "--prefix", prefix, "--offline", "--no-audit", spec], { cwd: prefix });
  return join(prefix, "bin/slipway");
}

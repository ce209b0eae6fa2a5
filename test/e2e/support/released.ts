import { join } from "node:path";
import { folderWith, must, root, start } from "./programs.ts";

/** The release that the two promises in docs/versions.md begin with. */
const commit = "7b25f76eb25675edc9c1e348e865482daa077af2";

let checkout;

async function checkOut() {
  const folder = folderWith();
  const paths = ["actions", "bin", "dist", "package.json", "slipway.schema.json", ".github/workflows"];
  const { status } = await start("git", ["archive", `--output=${folder}/all.tar`, commit, ...paths], { cwd: root });
  if (status !== 0) return undefined;
  await must("tar", ["-xf", "all.tar"], { cwd: folder });
  return { folder, entry: join(folder, "bin/slipway.js") };
}

/** That release, from git. `skip` is the test's own, for a clone without the history. */
export async function releasedBundle(skip) {
  const released = await (checkout ??= checkOut());
  skip(!released, `This clone does not have the commit ${commit}. Run git fetch --unshallow.`);
  return released;
}

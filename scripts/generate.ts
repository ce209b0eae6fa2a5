// Writes the files that follow from the step declarations. With --check, fails if one is out of date instead.
import { existsSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { format, resolveConfig } from "prettier";
import { generateFiles } from "../packages/entry/src/generated-files.ts";
import { failIfDifferent, readTree, root } from "./lib/tree.ts";

const wanted = new Map<string, string>();
for (const [path, text] of await generateFiles()) {
  const filepath = join(root, path);
  wanted.set(path, await format(text, { ...(await resolveConfig(filepath)), filepath }));
}

if (process.argv.includes("--check")) {
  const actual = await readTree(root, "actions");
  for (const path of wanted.keys()) {
    if (existsSync(join(root, path))) actual.set(path, await readFile(join(root, path), "utf8"));
  }
  failIfDifferent(actual, wanted, "scripts/tools pnpm generate");
} else {
  await rm(join(root, "actions"), { recursive: true, force: true });
  for (const [path, text] of wanted) {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await writeFile(join(root, path), text);
  }
}

// Bundles the sources into .cache/bundle, laid out like a checkout, which is what the tests run.
// Then it replaces dist/; or, with --check, fails if dist/ differs; or, with --for-tests, stops.
import { execFileSync } from "node:child_process";
import { cp, mkdir, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { transform } from "esbuild";
import { failIfDifferent, readTree, root } from "./lib/tree.ts";

const bundle = join(root, ".cache/bundle");
const dist = join(bundle, "dist");

await rm(bundle, { recursive: true, force: true });
execFileSync(
  join(root, "node_modules/.bin/ncc"),
  [
    "build",
    "packages/entry/src/index.ts",
    "--out",
    dist,
    "--license",
    "licenses.txt",
    "--transpile-only",
    "--no-cache",
    "--quiet",
    "--target",
    "es2024",
  ],
  { cwd: root, stdio: "inherit" },
);

// ncc minifies only the entry, not the chunks. Parsing them is much of a step's start-up.
for (const [path, code] of await readTree(bundle, "dist")) {
  if (!path.endsWith(".js")) continue;
  const minified = await transform(code, {
    minify: true,
    legalComments: "none",
    lineLimit: 400,
    target: "node22",
  });
  await writeFile(join(bundle, path), minified.code);
}

// openpgp is LGPL-3.0: it stays a file of its own, unchanged and replaceable, beside its licence.
const openpgp = await realpath(join(root, "packages/provider/node_modules/openpgp"));
await cp(join(openpgp, "dist/node/openpgp.min.mjs"), join(dist, "openpgp/openpgp.min.mjs"));
await cp(join(openpgp, "LICENSE"), join(dist, "openpgp/LICENSE"));
const { version } = JSON.parse(await readFile(join(openpgp, "package.json"), "utf8")) as { version: string };
await writeFile(
  join(dist, "openpgp/README"),
  `OpenPGP.js ${version}, unchanged from the npm package "openpgp", under the GNU LGPL 3.0 or later (see LICENSE).\nIts source is at https://github.com/openpgpjs/openpgpjs. You may replace openpgp.min.mjs with another build.\n`,
);

// The HCL parser finds its WebAssembly beside its own file.
const parserModules = join(root, "packages/terraform/node_modules");
for (const [from, files] of [
  ["web-tree-sitter", ["web-tree-sitter.js", "web-tree-sitter.wasm", "LICENSE"]],
  ["@tree-sitter-grammars/tree-sitter-hcl", ["tree-sitter-hcl.wasm", "LICENSE"]],
] as const) {
  await mkdir(join(dist, basename(from)));
  for (const file of files)
    await writeFile(join(dist, basename(from), file), await readFile(join(parserModules, from, file)));
}

const imports = {
  "#openpgp": "./openpgp/openpgp.min.mjs",
  "#tree-sitter": "./web-tree-sitter/web-tree-sitter.js",
  "#hcl-grammar": "./tree-sitter-hcl/tree-sitter-hcl.wasm",
};
await writeFile(join(dist, "package.json"), `${JSON.stringify({ type: "module", imports }, null, 2)}\n`);
for (const path of ["actions", "bin", "package.json"])
  await cp(join(root, path), join(bundle, path), { recursive: true });

if (process.argv.includes("--check")) {
  failIfDifferent(await readTree(root, "dist"), await readTree(bundle, "dist"), "scripts/tools pnpm bundle");
} else if (!process.argv.includes("--for-tests")) {
  await rm(join(root, "dist"), { recursive: true, force: true });
  await cp(dist, join(root, "dist"), { recursive: true });
}

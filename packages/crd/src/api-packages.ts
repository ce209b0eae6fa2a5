import { readFile } from "node:fs/promises";
import { dirname, isAbsolute, resolve } from "node:path";
import { ask, type Context, findGo, goFilesIn } from "@slipway/core";

/** A folder of Go files, and what their markers ask for. */
export interface ApiPackage {
  folder: string;
  group?: string;
  /** The generators that write Go code for it. */
  generators: string[];
}

const markers = {
  object: /^\s*\/\/\s*\+(kubebuilder:object:|k8s:deepcopy-gen)/m,
  applyconfiguration: /^\s*\/\/\s*\+kubebuilder:ac:generate(?!=false)/m,
};

/** The packages that controller-gen reads for these `paths=`. Unlike `go list`, it also searches nested modules. */
export async function findPackages(context: Context, patterns: string[]): Promise<ApiPackage[]> {
  const files = await Promise.all(patterns.map((pattern) => filesOf(context, pattern)));
  const sources = [...new Set(files.flat())].filter((file) => !file.endsWith("_test.go")).sort();
  const packages: ApiPackage[] = [];
  for (const [folder, own] of Map.groupBy(sources, (file) => dirname(file))) {
    const texts = await Promise.all(own.map((file) => readFile(file, "utf8")));
    const text = texts.filter((one) => !/^\/\/go:build ignore\s/m.test(one)).join("\n");
    packages.push({
      folder,
      group: /^\s*\/\/\s*\+groupName="?([^\s"]+)/m.exec(text)?.[1],
      generators: Object.entries(markers).flatMap(([name, marker]) => (marker.test(text) ? name : [])),
    });
  }
  return packages;
}

async function filesOf(context: Context, pattern: string): Promise<string[]> {
  if (!pattern.startsWith(".") && !isAbsolute(pattern)) {
    const args = ["list", "-e", "-find", "-f", "{{range .GoFiles}}{{$.Dir}}/{{println .}}{{end}}", pattern];
    return (await ask(context, { program: await findGo(context), args })).split("\n").filter(Boolean);
  }
  const folder = resolve(context.directory, pattern.replace(/\/\.\.\.$/, ""));
  const files = await goFilesIn(folder);
  return pattern.endsWith("/...") ? files : files.filter((file) => dirname(file) === folder);
}

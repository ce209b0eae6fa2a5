import { basename, relative } from "node:path";
import { isWithin } from "@slipway/core";

export const partNames = ["crds", "operator", "provider", "examples"] as const;

export type Part = (typeof partNames)[number];

/** Absolute paths. */
export interface ProjectLayout {
  directory: string;
  api: string[];
  crds: string[];
  /** The image's context, the Dockerfile and the manifests. */
  operator: string[];
  provider?: string;
  /** Folders whose Go code the provider is compiled with, besides its own. */
  providerImports: string[];
  examples: string[];
}

const isInAny = (file: string, folders: (string | undefined)[]): boolean =>
  folders.some((folder) => folder !== undefined && isWithin(folder, file));

const isProse = (path: string): boolean =>
  /\.(md|rst|adoc)$|(^|\/)(LICEN[CS]E|NOTICE|CODEOWNERS|\.gitignore|\.editorconfig)$|^(docs|\.github|\.gitea|\.forgejo)\//i.test(
    path,
  );

/** The parts that a change to this file calls for. What is in the image's context and is no other part's counts for the operator. */
export function partsOf(file: string, layout: ProjectLayout): Part[] {
  const path = relative(layout.directory, file).replaceAll("\\", "/");
  if (/^slipway(\..+)?\.ya?ml$/.test(path)) return [...partNames];
  if (isProse(path)) return [];
  if (isInAny(file, layout.examples)) return ["examples"];
  if (isInAny(file, [layout.provider])) return ["provider"];

  const isGo = /\.go$|^go\.(mod|sum)$/.test(basename(file));
  const linked: Part[] = isGo && isInAny(file, layout.providerImports) ? ["provider"] : [];
  if (isInAny(file, layout.api)) return ["crds", "operator", ...linked];
  if (isInAny(file, layout.crds)) return ["crds"];
  return isInAny(file, layout.operator) ? ["operator", ...linked] : linked;
}

// HashiCorp's layout of examples, from which tfplugindocs makes a provider's docs.
import { basename, dirname, join } from "node:path";
import { kindOfPath } from "@slipway/core";
import { find, type Module } from "./modules.ts";

/** Each holds a folder for every type of its kind. */
const kinds = [
  "resources",
  "data-sources",
  "ephemeral-resources",
  "list-resources",
  "state-stores",
  "actions",
  "functions",
];

const isOfProvider = (folder: string): boolean => basename(folder).toLowerCase() === "provider";

/** Whether the folder is `KIND/NAME`. */
export const isFragmentOfType = (folder: string): boolean => kinds.includes(basename(dirname(folder)).toLowerCase());

export const isInDocsLayout = (folder: string): boolean => isOfProvider(folder) || isFragmentOfType(folder);

/**
 * For a folder that would run otherwise. One that says which providers or modules it needs is a whole configuration,
 * whatever its name. Only `provider` says so in the docs too, and is told by its neighbours unless the user named it.
 */
export function isFragment(folder: string, module: Module, { isNamed }: { isNamed: boolean }): boolean {
  if (!isInDocsLayout(folder)) return false;
  const has = (...path: string[]): boolean => find(module, ...path).length > 0;
  if (!has("terraform") && !has("module")) return true;
  if (isNamed || has("terraform", "backend") || has("terraform", "cloud")) return false;
  return isOfProvider(folder) && kinds.some((kind) => kindOfPath(join(folder, "..", kind)));
}

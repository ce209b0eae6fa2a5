export type * from "openpgp";

/** openpgp is LGPL-3.0, so the bundle carries it as a file of its own, which users can replace. */
export function loadOpenpgp(): Promise<typeof import("openpgp")> {
  return import(/* webpackIgnore: true */ "#openpgp");
}

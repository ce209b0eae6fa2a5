// Finds out whether a live object is still as a deploy left it. The server's managed fields say which values came from
// the manifest or from a person, so defaults, and what controllers add, do not count.
import { hash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { isRecord, jsonOf } from "@slipway/core";
import { encodeJson } from "../manifests/yaml.ts";
import type { KubeObject } from "../objects.ts";
import { contentOf } from "./changes.ts";
import { fieldManager, type FieldSet, fieldsOf } from "./ownership.ts";

/** A set of managed fields, with a short hash of the value at each leaf. */
export interface Fingerprint {
  [key: string]: Fingerprint | string;
}

const byHand = /^(kubectl|helm$|k9s$)/;
/** kubectl's own notes. They change nothing that runs. */
const notes = /^f:(kubectl\.kubernetes\.io\/(restartedAt|last-applied-configuration)|kubernetes\.io\/change-cause)$/;

/** What these made is the object's origin. What other commands have added is still drift after a deploy. */
const creators = /^(kubectl(-create|-client-side-apply)?|helm)$/;

/** The fields that a revision answers for. */
export const fingerprintOfDeploy = (live: KubeObject): Fingerprint => fingerprintOf(live, creators);

export function fingerprintOf(live: KubeObject, others = byHand): Fingerprint {
  const entries = (live.metadata.managedFields ?? []).filter(
    ({ manager, subresource }) => subresource !== "status" && (manager === fieldManager || others.test(manager)),
  );
  return hashLeaves(fieldsOf(entries), contentOf(live));
}

/** The paths whose values have changed or are gone, and those that a person has added. No value is shown. */
export function findDrift(recorded: Fingerprint, live: KubeObject): string[] {
  const visit = (was: Fingerprint, is: Fingerprint, holder: unknown, path: string): string[] =>
    Object.keys({ ...was, ...is }).flatMap((key) => {
      const [before, now, value] = [was[key], is[key], childOf(holder, key)];
      const at = path + labelOf(key);
      if (before === undefined || value === undefined) return [at];
      if (typeof before === "string") return before === hashOf(value) ? [] : [at];
      return visit(before, typeof now === "object" ? now : {}, value, at);
    });
  return visit(recorded, fingerprintOf(live), contentOf(live), "");
}

function hashLeaves(set: FieldSet, holder: unknown): Fingerprint {
  const entries = Object.entries(set).flatMap(([key, children]): [string, Fingerprint | string][] => {
    const value = key === "." || notes.test(key) ? undefined : childOf(holder, key);
    if (value === undefined || !isRecord(children)) return [];
    // A manifest may have these as empty maps, which controllers then fill.
    const isLeaf = Object.keys(children).length === 0 && !(/^f:(annotations|labels)$/.test(key) && isRecord(value));
    if (isLeaf) return [[key, hashOf(value)]];
    const below = hashLeaves(children, value);
    return Object.keys(below).length > 0 ? [[key, below]] : [];
  });
  return Object.fromEntries(entries);
}

/** The server writes an object's keys in a fixed order. */
const hashOf = (value: unknown): string => hash("sha256", encodeJson(value), "base64url").slice(0, 12);

/** `f:` names a field, `k:` the item of a list by its keys, and `v:` the item of a set by its value. */
function childOf(holder: unknown, key: string): unknown {
  const name = key.slice(2);
  if (key.startsWith("f:")) return isRecord(holder) && Object.hasOwn(holder, name) ? holder[name] : undefined;
  if (!Array.isArray(holder)) return undefined;
  const wanted = jsonOf(name);
  if (!key.startsWith("k:") || !isRecord(wanted)) return holder.find((item) => isDeepStrictEqual(item, wanted));
  const keys = Object.entries(wanted);
  return holder.find((item) => isRecord(item) && keys.every(([field, value]) => isDeepStrictEqual(item[field], value)));
}

function labelOf(key: string): string {
  if (key.startsWith("f:")) return `.${key.slice(2)}`;
  const item = jsonOf(key.slice(2));
  return `[${(isRecord(item) ? Object.values(item) : [item]).map(String).join("/")}]`;
}

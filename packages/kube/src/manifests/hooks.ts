// Helm's hooks. They come from a chart, or from manifests that were once rendered from one.
import { listed } from "@slipway/core";
import { isCrd, isKind, isNamespace, type KubeObject, type Manifest, nameOf } from "../objects.ts";

export type HookEvent = `${"pre" | "post"}-${"install" | "upgrade"}`;

const eventsRun = /^(pre|post)-(install|upgrade)$/;

function wordsIn({ metadata }: KubeObject, annotation: string): string[] {
  const value: unknown = metadata.annotations?.[annotation];
  return typeof value === "string" ? (value.toLowerCase().match(/[^,\s]+/g) ?? []) : [];
}

/** A CRD or a Namespace is a hook only so that it comes first, which it does anyway. `crd-install` is Helm 2's word for that. */
export function eventsOf(object: KubeObject): string[] {
  const events = wordsIn(object, "helm.sh/hook").filter((event) => event !== "crd-install");
  return (isCrd(object) || isNamespace(object)) && events.some((event) => eventsRun.test(event)) ? [] : events;
}

export const isHook = (object: KubeObject): boolean => eventsOf(object).length > 0;

/** What runs to an end. */
export function isTask(object: KubeObject): boolean {
  return isKind(object, "batch", "Job") || (isKind(object, "", "Pod") && isHook(object));
}

export function isDeletedAfter(outcome: "succeeded" | "failed", hook: KubeObject): boolean {
  return wordsIn(hook, "helm.sh/hook-delete-policy").includes(`hook-${outcome}`);
}

/** Sets aside the hooks that no install or upgrade runs. */
export function withoutIdleHooks(manifests: Manifest[]): { kept: Manifest[]; notes: string[] } {
  const isIdle = ({ object }: Manifest): boolean =>
    isHook(object) && !eventsOf(object).some((event) => eventsRun.test(event));
  return {
    kept: manifests.filter((one) => !isIdle(one)),
    notes: manifests
      .filter(isIdle)
      .map(({ object }) => `${nameOf(object)} is skipped: it is a ${listed(eventsOf(object))} hook.`),
  };
}

/** By weight. Within one weight, what a Job may need comes before it. */
export function hooksFor<T extends Manifest>(event: HookEvent, manifests: T[]): T[] {
  const weightOf = (hook: KubeObject): number => Number(wordsIn(hook, "helm.sh/hook-weight")[0]) || 0;
  return manifests
    .filter(({ object }) => eventsOf(object).includes(event))
    .sort(
      ({ object: a }, { object: b }) =>
        weightOf(a) - weightOf(b) ||
        Number(isTask(a)) - Number(isTask(b)) ||
        // The server refuses a binding to a role that does not exist yet, unless the account may bind any role.
        Number(a.kind.endsWith("Binding")) - Number(b.kind.endsWith("Binding")) ||
        a.metadata.name.localeCompare(b.metadata.name),
    );
}

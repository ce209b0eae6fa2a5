import * as fc from "fast-check";
import { expect, test } from "vitest";
import { hooksFor, isHook, dropUnusedHooks } from "./hooks.ts";

const hook = (kind, name, events, weight = 0, apiVersion = kind === "Job" ? "batch/v1" : "v1") => ({
  object: {
    apiVersion,
    kind,
    metadata: { name, annotations: { "helm.sh/hook": events, "helm.sh/hook-weight": String(weight) } },
  },
});

test("however a chart lists them, hooks run by weight as a number, and a Job after what it may need", async () => {
  const ordered = [
    hook("Job", "z", "pre-install", -10),
    hook("ServiceAccount", "y", " Pre-Install , pre-upgrade", "soon"),
    hook("RoleBinding", "a", "pre-install"),
    hook("Job", "a", "pre-install"),
    hook("Job", "b", "pre-install", 9),
    hook("ConfigMap", "a", "pre-install", 10),
  ];
  const all = [...ordered, hook("Job", "other", "post-install")];
  await fc.assert(
    fc.property(fc.shuffledSubarray(all, { minLength: all.length }), (listed) => {
      expect(hooksFor("pre-install", listed)).toEqual(ordered);
    }),
    { seed: 12 },
  );
});

test("a hook is set aside only if no install or upgrade runs it", () => {
  const kept = [hook("Job", "both", "pre-delete,post-upgrade"), hook("ConfigMap", "plain", "")];
  expect(dropUnusedHooks([...kept, hook("Pod", "smoke", "test")])).toEqual({
    kept,
    notes: ["pod/smoke is skipped: it is a test hook."],
  });
});

test.for(["pre-install", "crd-install"])("a CRD marked %s is applied in every deploy", (event) => {
  expect(isHook(hook("CustomResourceDefinition", "a", event, 0, "apiextensions.k8s.io/v1").object)).toBe(false);
});

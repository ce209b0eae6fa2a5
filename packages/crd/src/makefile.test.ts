import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findControllerGenCalls, unknownValue } from "./makefile.ts";

const callsIn = (text) =>
  findControllerGenCalls(text, ["manifests"]).map(({ folder, args }) => [folder, ...args].join("|"));

test.each([
  ["a quoted program", 'manifests:\n\t"$(CONTROLLER_GEN)" crd paths="./..."', [".|crd|paths=./..."]],
  ["a continued line", "manifests:\n\t@bin/controller-gen crd \\\n\t  webhook # why", [".|crd|webhook"]],
  ["go run", "manifests:\n\tA=b go run sigs.k8s.io/x/controller-gen@v0.21.0 crd >log", [".|crd"]],
  ["variables", "A ?= crd\nA ?= no\nA += $(B)\nB = webhook\nmanifests:\n\tcontroller-gen ${A}", [".|crd|webhook"]],
  ["another folder", "manifests:\n\tcd api && controller-gen crd\n\tcontroller-gen webhook", ["api|crd", ".|webhook"]],
  [
    "other targets",
    "manifests: a\n\t$(MAKE) a b\na:\n\tcontroller-gen crd\nb: ; controller-gen rbac",
    [".|crd", ".|rbac"],
  ],
  ["no target that is not asked for", "manifests:\n\techo controller-gen crd\nother:\n\tcontroller-gen rbac", []],
  [
    "a shell's value as unknown",
    "A = $(shell cat a)\nmanifests:\n\tcontroller-gen $(A) $$B",
    [`.|${unknownValue}|${unknownValue}`],
  ],
  [
    "a conditional value as unknown",
    "ifdef B\nA = crd\nendif\nmanifests:\n\tcontroller-gen $(A)",
    [`.|${unknownValue}`],
  ],
  ["an included value as unknown", "include a.mk\nmanifests:\n\tcontroller-gen $(A)", [`.|${unknownValue}`]],
])("reads %s, also as Windows saves it", (_, text, calls) => {
  expect(callsIn(text)).toEqual(calls);
  expect(callsIn(`\uFEFF${text.replaceAll("\n", "\r\n")}\r\n`)).toEqual(calls);
});

test("no variable is left in a call, however variables and targets refer to each other", async () => {
  const value = fc
    .array(fc.constantFrom("$(A)", "${B}", "$(", ")", "$$", "$@", "crd", " ", "$(MAKE) manifests;"), { maxLength: 5 })
    .map((parts) => parts.join(""));
  await fc.assert(
    fc.property(value, value, value, (a, b, c) => {
      const calls = callsIn(`A = ${a}\nB := ${b}\nmanifests: manifests\n\tcontroller-gen webhook ${c}`);
      expect(calls).toEqual([expect.stringMatching(/^\.\|webhook[^$]*$/)]);
    }),
    { seed: 12 },
  );
});

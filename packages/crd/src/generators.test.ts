import * as fc from "fast-check";
import { expect, test } from "vitest";
import { planGenerators } from "./generators.ts";
import { formatJob } from "./jobs.ts";

const makefileWith = (manifests) => `manifests:
\t$(CONTROLLER_GEN) ${manifests} paths="./..." output:crd:artifacts:config=config/crd/bases
generate:
\t$(CONTROLLER_GEN) object:headerFile="hack/boilerplate.go.txt",year=$(shell date +%Y) paths="./..."
`;
const stock = makefileWith("rbac:roleName=manager-role crd webhook");

function plan(makefile, generators = "", given = {}) {
  const { jobs, warnings } = planGenerators(makefile, {
    directory: "/p",
    generators: generators.split(" ").filter(Boolean),
    api: { value: ["/p/api"], isSet: false },
    crdOutput: { value: "/p/config/crd/bases", isSet: false },
    headerFile: { value: "/p/hack/boilerplate.go.txt", isSet: false },
    ...given,
  });
  const entries = jobs.map((job) => [job.name, [formatJob(job), job.paths ?? [], job.output ?? []].flat().join(" ")]);
  return { ...Object.fromEntries(entries), warnings };
}

test("without a Makefile, CRDs and deepcopy code are made from the API folders", () => {
  expect(plan("")).toEqual({
    crd: "crd /p/api/... /p/config/crd/bases",
    object: 'object:headerFile="/p/hack/boilerplate.go.txt" /p/api/...',
    warnings: [],
  });
});

test("naming some of the Makefile's generators changes nothing", async () => {
  const names = ["rbac:roleName=manager-role", "webhook", "crd", "object"];
  expect(Object.keys(plan(stock))).toEqual(["crd", "object", "rbac", "webhook", "warnings"]);
  await fc.assert(
    fc.property(fc.shuffledSubarray(names), (some) => {
      expect(plan(stock, some.join(" "))).toEqual(plan(stock));
    }),
    { seed: 12 },
  );
});

test("`generators` changes, moves and drops what the Makefile runs, and other inputs outrank it too", () => {
  const makefile = makefileWith("rbac:roleName=a crd:maxDescLen=9,allowDangerousTypes=true webhook");
  const api = { value: ["/p/types"], isSet: true };
  expect(plan(makefile, "crd:maxDescLen=0 output:rbac:dir=chart output:webhook:none", { api })).toEqual({
    crd: "crd:maxDescLen=0,allowDangerousTypes=true /p/types/... /p/config/crd/bases",
    object: 'object:headerFile="hack/boilerplate.go.txt" /p/types/...',
    rbac: "rbac:roleName=a ./... chart",
    warnings: [],
  });
});

test("a part of the Makefile that is not followed is named", () => {
  const unread = plan(makefileWith("rbac:roleName=$(shell cat name) crd"));
  expect(unread.rbac).toBeUndefined();
  expect(unread.warnings).toEqual([expect.stringContaining("rbac:roleName=$(…)")]);
  expect(plan(stock.replace("config/crd/bases", "chart/crds")).warnings).toEqual([
    expect.stringContaining("writes the CRDs to chart/crds"),
  ]);
});

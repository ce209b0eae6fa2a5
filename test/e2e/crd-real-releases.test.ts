import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root, slipway } from "./support/programs.ts";

const releases = join(root, "../shared/data/releases");

test.for([
  ["grpcroutes-1.2-1.3", []],
  ["podmonitors-0.73-0.76", []],
  ["podmonitors-0.80-0.85", ["pattern-added .spec.podMetricsEndpoints[*].proxyUrl refused"]],
])("%s is reported briefly, and only what is proven breaks", async ([name, expected], { skip }) => {
  skip(!existsSync(releases), "The releases of Gateway API and prometheus-operator are not beside this checkout.");
  const { outputs, stderr } = await slipway(
    "crd-check",
    { baseline: "a.yaml", crds: "b.yaml" },
    { cwd: join(releases, name) },
  );
  const breaking = outputs.findings.filter(({ severity }) => severity === "breaking");
  expect(breaking.map(({ rule, path, proof }) => `${rule} ${path} ${proof?.outcome}`)).toEqual(expected);
  expect(stderr.split("\n").length).toBeLessThan(10);
});

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { capacityFor } from "./capacity.ts";

const machine = (cores, gibibytes, env = {}) => ({ cores, freeMemory: gibibytes * 2 ** 30, env });

test.each([
  [13, 8, 32, 8],
  [5, 8, 32, 5],
  [5, 8, 5, 2],
  [5, 2, 0.5, 1],
])("%s platforms, %s cores and %s GiB run %s builds at once", (platforms, cores, memory, builds) => {
  expect(capacityFor(platforms, machine(cores, memory)).buildsAtOnce).toBe(builds);
});

test("Go collects garbage less often only if there is enough memory, and if the user has not tuned it", () => {
  expect(capacityFor(5, machine(4, 16)).gcSettings).toEqual({ GOGC: "400", GOMEMLIMIT: String(2 ** 30) });
  for (const other of [machine(8, 8), machine(4, 16, { GOGC: "50" }), machine(4, 16, { GOMEMLIMIT: "1GiB" })])
    expect(capacityFor(5, other).gcSettings).toEqual({});
});

test("all compilers at their limit fit in the free memory", async () => {
  const upTo = (max) => fc.integer({ min: 1, max });
  const fits = (platforms, cores, gibibytes) => {
    const { buildsAtOnce, gcSettings } = capacityFor(platforms, machine(cores, gibibytes));
    expect(buildsAtOnce * cores * Number(gcSettings.GOMEMLIMIT ?? 0)).toBeLessThanOrEqual(gibibytes * 2 ** 30);
  };
  await fc.assert(fc.property(upTo(20), upTo(32), upTo(256), fits), { seed: 8 });
});

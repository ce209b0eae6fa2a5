import { expect, test } from "vitest";
import { candidateVersion, nextVersion } from "./next-version.ts";

const history = {
  published: ["1.2.0", "1.10.0", "2.0.0-rc.1"],
  claimed: new Map([
    ["1.10.0", "released"],
    ["1.10.1", "crashed"],
    ["1.2.0", undefined],
  ]),
};

test.each([
  ["patch", "new", "1.10.2"],
  ["patch", undefined, "1.10.2"],
  ["minor", "new", "1.11.0"],
  ["major", "new", "2.0.0"],
  ["patch", "released", "1.10.0"],
  ["patch", "crashed", "1.10.1"],
])("%s at the commit %s is %s", (step, commit, version) => {
  expect(nextVersion(history, step, commit)).toBe(version);
});

test("a first release starts from zero", () => {
  expect(
    ["patch", "minor", "major"].map((step) => nextVersion({ published: [], claimed: new Map() }, step, "a")),
  ).toEqual(["0.0.1", "0.1.0", "1.0.0"]);
});

test("a build that is not for release may add, but not break", () => {
  expect([[], ["0.3.1"], ["1.3.1"]].map(candidateVersion)).toEqual(["0.0.1", "0.3.2", "1.4.0"]);
});

test("an unlisted version is bumped from, also at its own commit", () => {
  const unlisted = { published: ["1.0.0"], claimed: new Map([["1.1.0", "bad"]]), withdrawn: new Set(["1.1.0"]) };
  expect(["patch", "minor"].map((step) => nextVersion(unlisted, step, "bad"))).toEqual(["1.1.1", "1.2.0"]);
});

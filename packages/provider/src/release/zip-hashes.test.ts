import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compareWithGiven, compareWithRecords } from "./zip-hashes.ts";

const zip = (name, sha256, folder = "out") => ({ name, file: `${folder}/${name}`, sha256 });
const built = (...zips) => zips.map((one) => ({ format: 1, zips: [one] }));
const checked = (...zips) => ({ format: 1, check: "provider-check", zips });

test.for([
  ["zips that nothing here has seen", [zip("linux", "a")], [], true],
  [
    "a build for more platforms after the check",
    [zip("linux", "a"), zip("mac", "b")],
    [checked(zip("linux", "a")), ...built(zip("linux", "a"), zip("mac", "b"))],
    true,
  ],
  ["a checked zip that was copied to another folder", [zip("linux", "a", "copy")], [checked(zip("linux", "a"))], true],
  ["another build in another folder", [zip("linux", "b", "other")], built(zip("linux", "a")), true],
  ["a zip that was replaced after the build", [zip("linux", "b")], built(zip("linux", "a")), false],
  [
    "a second build after the check",
    [zip("linux", "b")],
    [checked(zip("linux", "a")), ...built(zip("linux", "b"))],
    false,
  ],
  ["a zip that was added after the check", [zip("linux", "a"), zip("mac", "b")], [checked(zip("linux", "a"))], false],
  [
    "a build that shares no zip with the check",
    [zip("mac", "b")],
    [checked(zip("linux", "a")), ...built(zip("mac", "b"))],
    false,
  ],
])("%s", ([, zips, records, isAccepted]) => {
  expect(compareWithRecords(zips, records).length === 0).toBe(isAccepted);
});

test("given hashes accept exactly their zips, in any order", async () => {
  const hashes = fc.uniqueArray(fc.constantFrom("a", "b", "c"), { minLength: 1 });
  await fc.assert(
    fc.property(hashes, hashes, (present, given) => {
      const problems = compareWithGiven(
        present.map((one) => zip(one, one)),
        given,
      );
      expect(problems.length === 0).toBe(present.toSorted().join() === given.toSorted().join());
    }),
    { seed: 6 },
  );
});

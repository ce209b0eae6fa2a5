import { expect, test } from "vitest";
import { isWithin } from "./files.ts";

test.each([
  ["/a/b", true],
  ["/a/b/c/d", true],
  ["/a/b/..data/c", true],
  ["/a/b/c/../..", false],
  ["/a", false],
  ["/a/bc", false],
])("%s is within /a/b: %s", (path, expected) => {
  expect(isWithin("/a/b", path)).toBe(expected);
});

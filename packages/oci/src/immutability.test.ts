import { expect, test } from "vitest";
import { meansImmutable } from "./immutability.ts";

test.each([
  [412, "", true],
  [400, "The image tag 'a' already exists in the 'b' repository and cannot be overwritten", true],
  [400, "cannot update tag a. The repository has enabled tag immutability", true],
  [403, "tag a is already assigned to an image and cannot be updated due to immutability settings", true],
  [409, '{"errors":[{"code":"TAG_IMMUTABLE","message":"no"}]}', true],
  [400, "Repository does not allow updating assets: docker-hosted", true],
  [403, "Not enough permissions to delete/overwrite artifact", true],
  [405, "The operation is disallowed on this registry, repository or image.", true],
  [403, "requested access to the resource is denied", false],
  [400, "manifest invalid", false],
])("%i %j means an immutable tag: %s", (status, words, expected) => {
  expect(meansImmutable({ status, body: Buffer.from(words) })).toBe(expected);
});

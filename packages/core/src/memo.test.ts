import { expect, test } from "vitest";
import { memo } from "./memo.ts";

test("work is done once for a key, also when it is asked for again before it ends", async () => {
  const once = memo();
  let runs = 0;
  const work = async () => ++runs;
  expect(await Promise.all([once("a", work), once("a", work), once("b", work)])).toEqual([1, 1, 2]);
  expect(await once("a", work)).toBe(1);
});

test("work that failed is tried again", async () => {
  const once = memo();
  await expect(once("a", () => Promise.reject(new Error("no")))).rejects.toThrow("no");
  expect(await once("a", async () => "yes")).toBe("yes");
});

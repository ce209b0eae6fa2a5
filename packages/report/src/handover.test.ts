import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decodeHandover, encodeHandover } from "./handover.ts";

test("a handover comes back whole, and no secret in ASCII can be a part of it", async () => {
  const text = fc.string({ unit: "grapheme" });
  await fc.assert(
    fc.property(text, text, (version, imageRef) => {
      const encoded = encodeHandover({ version, imageRef });
      expect(encoded).not.toMatch(/\p{ASCII}/u);
      expect(decodeHandover(encoded)).toEqual({ version, imageRef });
    }),
    { seed: 15 },
  );
});

test("another text is refused", () => {
  expect(() => decodeHandover("1.2.3")).toThrow("is not the output `handover`");
});

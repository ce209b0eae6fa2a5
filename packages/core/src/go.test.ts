import * as fc from "fast-check";
import { expect, test } from "vitest";
import { goDirectives } from "./go.ts";

test("a directive reads the same alone and in a block, with quotes, comments and CRLF", async () => {
  const folders = fc.array(fc.constantFrom(".", "./a", "../b/c", "use", "./with space", "./(round)"));
  await fc.assert(
    fc.property(folders, fc.boolean(), fc.constantFrom("\n", "\r\n", " // use (./no)\n"), (all, isBlock, end) => {
      const words = all.map((folder) => (/[ (]/.test(folder) ? `"${folder}"` : folder));
      const uses = isBlock ? ["use (", ...words, ")"] : words.map((word) => `use ${word}`);
      const text = ["go 1.26", "replace (", "use => ./other", ")", ...uses, "toolchain go1.26.0"].join(end);
      expect(goDirectives(text, "use")).toEqual(all.map((folder) => [folder]));
    }),
    { seed: 12 },
  );
});

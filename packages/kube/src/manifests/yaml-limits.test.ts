import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";

/** In a process with a 1 GiB heap, reads a file that repeats `part`, by default until it is almost 32 MiB. */
function read(start, part, end, times = Math.floor((2 ** 25 - 100) / part.length)) {
  const script = `
    const [module, start, part, end, times] = JSON.parse(process.argv[1]);
    const { parseSource } = await import(module);
    try { console.log(parseSource(start + part.repeat(times) + end, "file").length, "read"); }
    catch (error) { console.log(error.message); }`;
  const given = JSON.stringify([join(import.meta.dirname, "yaml-source.ts"), start, part, end, times]);
  return execFileSync(process.execPath, ["--max-old-space-size=1024", "--input-type=module", "--eval", script, given], {
    encoding: "utf8",
  });
}

test.each([
  ["a flow sequence", "x: [", "0,", "]"],
  ["a flow map", "x: {", "a,", "}"],
  ["empty maps", "x: [", "{},", "]"],
  ["a block sequence", "", "- - - - - - - - - - - - 0\n", ""],
  ["a block map", "", "a: b\n", "", 1_400_000],
  ["aliases", "a: &a 1\nx: [", "*a,", "]"],
  ["aliases of a list", "a: &a [1, 2, 3, 4, 5, 6, 7, 8, 9]\nx: [", "*a,", "]", 200_000],
  ["documents", "", "---\n", "", 1_400_000],
  ["JSON", '{"x": [', "{},", "0]}"],
  ["maps with numeric keys", "x: [", "{1000: 1},", "]", 300_000],
])("a file with too many values in %s is refused", (_, ...file) => {
  expect(read(...file)).toContain("over the limit of 1,000,000 values");
});

test.each([
  ["a block scalar", "x: |\n", " a\n", ""],
  ["a plain scalar", "x: [", "a\r", "]"],
  ["double quotes", 'x: "', "a\\n", '"'],
  ["single quotes", "x: '", "a''", "'"],
  ["empty lines before a mistake", "", "\n", "a: b: c"],
])("a file with too many breaks in %s is refused", (_, ...file) => {
  expect(read(...file)).toContain("over the limit of 1,500,000 line breaks and escapes");
});

test.each([
  ["values up to the limit", "x: [", "{},", "]", 999_990],
  ["JSON with a long string of commas", '{"x": "', ",", '"}'],
  ["a long run of digits", "x: ", "1", ""],
  ["150 levels", `x: ${"[".repeat(150)}`, "]", "", 150],
])("a file with %s is read", (_, ...file) => {
  expect(read(...file)).toBe("1 read\n");
});

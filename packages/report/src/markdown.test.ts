import { expect, test } from "vitest";
import { renderMarkdown } from "./markdown.ts";

const record = { step: "crd-apply", status: "failed", seconds: 1, summary: "", outputs: {} };

test("users' text stays text in a summary", () => {
  const text = "<img src=x> [a](b) @team | `c`\n# d";
  const markdown = renderMarkdown({ ...record, summary: text, table: [["Name"], [text]] }, "/");
  expect(markdown).not.toMatch(/[<[`]|@team|\n# d/);
  expect(
    markdown
      .split("\n")
      .filter((line) => line.startsWith("|"))
      .map((line) => line.split("|").length),
  ).toEqual([3, 3, 3]);
});

test("a problem cannot close its code fence", () => {
  expect(renderMarkdown({ ...record, problems: [{ message: "a\n```\n<b>" }] }, "/")).toContain(
    "a\n\n````text\n```\n<b>\n````",
  );
});

test("a huge result stays under the runner's limit, and says what was left out", () => {
  const table = Array.from({ length: 5001 }, () => ["<".repeat(1000), "b"]);
  const markdown = renderMarkdown(
    { ...record, table, problems: table.map(() => ({ message: "é".repeat(50_000) })) },
    "/",
  );
  expect(Buffer.byteLength(markdown)).toBeLessThan(2 ** 20);
  expect(markdown).toContain("4800 more are in the log.");
});

import type { Problem } from "@slipway/core";
import type { Drift } from "./generate.ts";

const linesShown = 80;

export function verbOf({ current, wanted }: Drift): "created" | "updated" | "removed" {
  if (wanted === undefined) return "removed";
  return current === undefined ? "created" : "updated";
}

export async function explainDrift(drift: Drift): Promise<Problem> {
  const { structuredPatch } = await import("diff");
  const hunks =
    structuredPatch("", "", drift.current ?? "", drift.wanted ?? "", "", "", { context: 2, timeout: 2000 })?.hunks ??
    [];
  const lines = hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
  const messages = {
    created: "This generated file is missing.",
    updated: "This generated file is out of date.",
    removed: "The type that this file was generated from no longer exists.",
  };
  const [first] = hunks;
  return {
    message: messages[verbOf(drift)],
    file: drift.file,
    line: first && Math.max(1, first.oldStart + first.lines.findIndex((line) => !line.startsWith(" "))),
    evidence: [
      ...lines.slice(0, linesShown),
      ...(lines.length > linesShown ? [`… and ${lines.length - linesShown} more lines`] : []),
    ].join("\n"),
    fix: "Run slipway crd-generate, and commit the result.",
  };
}

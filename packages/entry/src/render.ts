import { isAbsolute, relative } from "node:path";
import { inert, type Problem } from "@slipway/core";
import type { StepRecord } from "./job-folder.ts";

/** The summary may be 1 MiB. These bounds keep it well under that. */
const limits = { rows: 200, problems: 25, cell: 300, evidence: 4000 };

export function pathFrom(folder: string, file: string): string {
  const path = relative(folder, file);
  return path.startsWith("..") || isAbsolute(path) ? file : path;
}

export function describeProblem({ message, fix, file, line, evidence }: Problem, folder: string): string {
  const where = file === undefined ? "" : `${pathFrom(folder, file)}${line ? `:${line}` : ""}: `;
  return [where + message, evidence?.replace(/^/gm, "  | "), fix?.replace(/^/gm, "  ")].filter(Boolean).join("\n");
}

export function alignColumns(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

/** The details, then the verdict. */
export function renderClosing({ step, status, seconds, summary, table = [] }: StepRecord): string {
  const details = table.length > 1 ? `${alignColumns(table)}\n` : "";
  return inert(`${details}${step} ${status} in ${seconds.toFixed(1)} s: ${summary}`);
}

export function renderMarkdown(
  { step, status, seconds, summary, table = [], problems = [] }: StepRecord,
  folder: string,
): string {
  const [headings = [], ...rows] = table;
  const row = (cells: string[]): string =>
    `| ${cells.map((cell) => escapeMarkdown(cell.slice(0, limits.cell))).join(" | ")} |`;
  const more = (total: number, shown: number): string => (total > shown ? `${total - shown} more are in the log.` : "");
  const blocks = [
    `### ${status === "done" ? "✅" : "❌"} ${step} (${seconds.toFixed(1)} s)`,
    escapeMarkdown(summary.slice(0, limits.evidence)),
    rows.length > 0
      ? [row(headings), `|${" --- |".repeat(headings.length)}`, ...rows.slice(0, limits.rows).map(row)].join("\n")
      : "",
    more(rows.length, limits.rows),
    ...problems
      .slice(0, limits.problems)
      .map((problem) => fence(describeProblem(problem, folder).slice(0, limits.evidence))),
    more(problems.length, limits.problems),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function escapeMarkdown(text: string): string {
  return inert(text)
    .replace(/\s+/g, " ")
    .replace(/^[-+=]|[\\`*_[\]<>&|~#@$!]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function fence(text: string): string {
  const safe = inert(text);
  const ticks = "`".repeat(Math.max(2, ...(safe.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${ticks}text\n${safe}\n${ticks}`;
}

import { sanitize } from "@slipway/core";
import type { StepRecord } from "./records.ts";
import { describeProblem } from "./render.ts";

export interface Limits {
  rows: number;
  problems: number;
  cell: number;
  text: number;
}

/** These keep a step's summary well under the runner's 1 MiB. */
export const summaryLimits: Limits = { rows: 200, problems: 25, cell: 300, text: 4000 };

export const icons = { done: "✅", failed: "❌", refused: "❌", skipped: "⏭️" };

export function renderMarkdown(record: StepRecord, folder: string): string {
  const { step, status, seconds, summary } = record;
  const blocks = [
    `### ${icons[status]} ${step} (${seconds.toFixed(1)} s)`,
    escapeMarkdown(summary, summaryLimits.text),
    tableOf(record.table, summaryLimits),
    problemsIn(record, folder, summaryLimits),
    record.appendix,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

const more = (total: number, shown: number): string[] =>
  total > shown ? [`${total - shown} more are in the log.`] : [];

export function tableOf([headings = [], ...rows]: string[][] = [], limits: Pick<Limits, "rows" | "cell">): string {
  if (rows.length === 0) return "";
  const row = (cells: string[]): string => `| ${cells.map((cell) => escapeMarkdown(cell, limits.cell)).join(" | ")} |`;
  const lines = [row(headings), `|${" --- |".repeat(headings.length)}`, ...rows.slice(0, limits.rows).map(row)];
  return [lines.join("\n"), ...more(rows.length, limits.rows)].join("\n\n");
}

/** The cause is prose, so that it wraps. Of a long problem, it is the evidence that is cut, so that the fix stays. */
export function problemsIn({ problems = [] }: StepRecord, folder: string, limits: Limits): string {
  const cut = (text = ""): string => shorten(text, limits.text);
  const shown = problems.slice(0, limits.problems).flatMap((one) => {
    const [cause = "", ...rest] = describeProblem(
      { ...one, message: cut(one.message), evidence: cut(one.evidence), fix: cut(one.fix) },
      folder,
    ).split("\n");
    return [escapeMarkdown(cause, limits.text), ...(rest.length > 0 ? [fence(rest.join("\n"))] : [])];
  });
  return [...shown, ...more(problems.length, limits.problems)].join("\n\n");
}

const shorten = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;

/** Forges find mentions, references and links in the rendered text, so an invisible space breaks those up. */
export function escapeMarkdown(text: string, length: number): string {
  return shorten(sanitize(text), length)
    .replace(/\s+/g, " ")
    .trim()
    .replace(/(?<![a-z\d])@|#|:(?=\/\/|\w+:)|\bwww(?=\.)/gi, "$&\u200B")
    .replace(/^[-+=]|[\\`*_[\]<>&|~#$!]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function fence(text: string): string {
  const safe = sanitize(text);
  const ticks = "`".repeat(Math.max(2, ...(safe.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${ticks}text\n${safe}\n${ticks}`;
}

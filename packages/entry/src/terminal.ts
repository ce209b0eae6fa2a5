import { createInterface } from "node:readline/promises";
import { styleText } from "node:util";

const { stderr } = process;
const eraseLine = "\r\u001B[2K";
let status = "";

/** Prints above the status line. */
export function say(text: string): void {
  stderr.write(status ? `${eraseLine}${text}\n${status}` : `${text}\n`);
}

/** Keeps one line at the bottom up to date; empty text removes it. A pipe or a file gets none of it. */
export function showStatus(text: string): void {
  if (!stderr.isTTY || process.env.TERM === "dumb") return;
  status = text && styleText("cyan", `▸ ${text}`.slice(0, (stderr.columns || 80) - 1), { stream: stderr });
  stderr.write(eraseLine + status);
}

/** Ctrl-C and Ctrl-D count as no. */
export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !stderr.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: stderr });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => "");
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

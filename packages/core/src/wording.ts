import { distance } from "fastest-levenshtein";

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number} ${number === 1 ? noun : plural}`;
}

export function listed(items: readonly string[], last: "and" | "or" = "and"): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${last} ${items.at(-1) ?? ""}`;
}

/** "a, b and 3 more" */
export function listedUpTo(most: number, items: readonly string[]): string {
  return listed(items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items);
}

/** "2 created, 1 unchanged" */
export function tally(words: string[]): string {
  return [...Map.groupBy(words, (word) => word)].map(([word, same]) => `${same.length} ${word}`).join(", ");
}

/** A user's value as it stands in a message: quoted, on one line, and short. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 200 ? `${text.slice(0, 200)}…` : text);
}

/** The known name that a misspelt one most likely means, if any is close. */
export function findNearest(name: string, known: readonly string[]): string | undefined {
  const folded = name.toLowerCase().replaceAll("_", "-");
  const [best] = known.map((other) => ({ other, edits: distance(folded, other) })).sort((a, b) => a.edits - b.edits);
  return best && best.edits <= Math.max(2, folded.length / 4) ? best.other : undefined;
}

export function kebabCase(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

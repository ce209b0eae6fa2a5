// The server's patterns are Go's. They differ from JavaScript's in syntax, and never backtrack.
import { RE2JS } from "re2js";

const compiled = new Map<string, RE2JS | undefined>();

/** `undefined` for a pattern that Go refuses. */
export function compilePattern(pattern: string): RE2JS | undefined {
  if (!compiled.has(pattern)) {
    try {
      compiled.set(pattern, RE2JS.compile(pattern));
    } catch {
      compiled.set(pattern, undefined);
    }
  }
  return compiled.get(pattern);
}

export const matchesPattern = (pattern: string, text: string): boolean | undefined =>
  compilePattern(pattern)?.matcher(text).find();

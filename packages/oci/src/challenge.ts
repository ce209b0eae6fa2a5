export type Challenge = { scheme: "basic" } | { scheme: "bearer"; realm: string; service?: string };

/** Reads `WWW-Authenticate`, which may offer several schemes. Quoted values may hold commas, as scopes do. */
export function parseChallenge(header = ""): Challenge | undefined {
  const offers = new Map<string, Map<string, string>>();
  let parameters = new Map<string, string>();
  for (const [, word = "", inQuotes, bare] of header.matchAll(
    /([\w-]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g,
  )) {
    const value = inQuotes?.replace(/\\(.)/g, "$1") ?? bare;
    if (value === undefined) offers.set(word.toLowerCase(), (parameters = new Map<string, string>()));
    else parameters.set(word.toLowerCase(), value);
  }
  const bearer = offers.get("bearer");
  const realm = bearer?.get("realm");
  if (realm) return { scheme: "bearer", realm, service: bearer?.get("service") };
  return offers.has("basic") ? { scheme: "basic" } : undefined;
}

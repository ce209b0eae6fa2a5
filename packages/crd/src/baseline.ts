import { paths, type Place, UsageError } from "@slipway/core";

export type Baseline = { kind: "cluster" } | { kind: "git"; ref: string } | { kind: "files"; paths: string[] };

export async function parseBaseline(text: string, place: Place): Promise<Baseline> {
  if (text.toLowerCase() === "cluster") return { kind: "cluster" };
  const ref = /^git:\s*(.*)/is.exec(text)?.[1];
  if (ref === "") throw new UsageError('"git:" needs a ref after it, as in git:origin/main.');
  return ref === undefined ? { kind: "files", paths: await paths(text, place) } : { kind: "git", ref };
}

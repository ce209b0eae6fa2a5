import { count, isRecord } from "@slipway/core";
import { ApiError, type Cluster, type Crd, type KubeObject, objectsPath, type Schema } from "@slipway/kube";
import type { CrdDifference, Harm, Segment } from "./rules.ts";

export interface Impact {
  effect: Harm["effect"];
  total: number;
  hit: number;
  first: string[];
  /** Why some objects could not be checked. */
  unknown?: string;
}

const namesShown = 5;

/** Reads the CRD's objects a page at a time, and counts those that each difference harms. */
export async function assessImpact(
  cluster: Cluster,
  live: Crd,
  differences: CrdDifference[],
): Promise<Map<CrdDifference, Impact>> {
  const served = live.spec.versions.filter((version) => version.served).map(({ name }) => name);
  const harmful = differences.flatMap((difference) =>
    [difference.harm, difference.loss].flatMap((harm) => (harm ? [{ difference, harm }] : [])),
  );
  const impacts = new Map<CrdDifference, Impact>();

  for (const [version, group] of Map.groupBy(
    harmful,
    ({ difference }) => served.find((name) => name === difference.version) ?? served[0],
  )) {
    const probes = await Promise.all(
      group.map(async ({ difference, harm }) => {
        const impact: Impact = { effect: harm.effect, total: 0, hit: 0, first: [] };
        return { difference, harm, at: difference.at, impact, hits: await testOf(harm) };
      }),
    );
    try {
      for await (const page of cluster.pages<KubeObject>(objectsPath(live, version ?? ""))) {
        for (const object of page) for (const probe of probes) tally(object, probe);
      }
    } catch (error) {
      if (!(error instanceof ApiError) || error.status === 0) throw error;
      for (const { impact } of probes) impact.unknown = `they cannot be listed: ${error.message}`;
    }
    for (const { difference, harm, impact } of probes)
      if (harm === difference.harm || losesData(impact)) impacts.set(difference, impact);
  }
  return impacts;
}

export function losesData(impact: Impact | undefined): boolean {
  return impact?.effect === "lose data" && (impact.hit > 0 || impact.unknown !== undefined);
}

function tally(
  object: KubeObject,
  { at, impact, hits }: { at: Segment[]; impact: Impact; hits: (value: unknown) => boolean },
): void {
  impact.total++;
  try {
    if (!valuesAt(object, at).some(hits)) return;
  } catch {
    impact.unknown = "Slipway cannot evaluate this rule";
    return;
  }
  const { namespace, name } = object.metadata;
  if (++impact.hit <= namesShown) impact.first.push(namespace ? `${namespace}/${name}` : name);
}

export function describeImpact({ effect, total, hit, first, unknown }: Impact): string {
  const more = hit > first.length ? ` and ${hit - first.length} more` : "";
  if (hit > 0) return `${hit} of ${count(total, "live object")} would ${effect}: ${first.join(", ")}${more}.`;
  if (unknown) return `It is not known whether live objects would ${effect}: ${unknown}.`;
  return total === 0 ? "There are no live objects." : `None of ${count(total, "live object")} would ${effect}.`;
}

export function valuesAt(root: unknown, at: Segment[]): unknown[] {
  const step = (value: unknown, segment: Segment): unknown[] => {
    if (typeof segment === "string") return isRecord(value) && Object.hasOwn(value, segment) ? [value[segment]] : [];
    return typeof value === "object" && value !== null ? Object.values(value) : [];
  };
  return at.reduce<unknown[]>((values, segment) => values.flatMap((value) => step(value, segment)), [root]);
}

/** The test may throw, for a pattern or a rule that only the API server can evaluate. */
async function testOf(harm: Harm): Promise<(value: unknown) => boolean> {
  if ("hits" in harm) return harm.hits;
  if ("pattern" in harm) {
    // The server's patterns are RE2, which differs from JavaScript's in syntax and never backtracks.
    const { RE2JS } = await import("re2js");
    let pattern: InstanceType<typeof RE2JS> | undefined;
    return (value) => typeof value === "string" && !(pattern ??= RE2JS.compile(harm.pattern)).matcher(value).find();
  }
  // A rule that compares with oldSelf limits updates, and no stored object can break it.
  if (/\boldSelf\b/.test(harm.cel)) return () => false;
  const { parse } = await import("@marcbachmann/cel-js");
  let rule: ReturnType<typeof parse> | undefined;
  return (value) => value !== null && (rule ??= parse(harm.cel))({ self: forCel(value, harm.schema) }) === false;
}

/** CEL tells integers from doubles, which JSON does not. */
function forCel(value: unknown, schema: Schema | undefined): unknown {
  if (typeof value === "number") return schema?.type !== "number" && Number.isInteger(value) ? BigInt(value) : value;
  if (Array.isArray(value)) return value.map((item) => forCel(item, schema?.items));
  if (!isRecord(value)) return value;
  const others = isRecord(schema?.additionalProperties) ? schema.additionalProperties : undefined;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, forCel(item, schema?.properties?.[name] ?? others)]),
  );
}

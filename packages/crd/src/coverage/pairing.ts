// Says which resource manages which kind.
import { findNearest, listed, quoted, UsageError } from "@slipway/core";
import type { Crd, CrdVersion } from "@slipway/kube";

/** `timeoutSec` and `timeout_sec` are the same. So are `clusterIP` and `cluster_ip`, without a list of acronyms. */
export const plain = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, "");

export interface Pair {
  resource: string;
  crd: Crd;
  version: CrdVersion;
}

export interface Pairing {
  pairs: Pair[];
  /** The resources whose name fits several CRDs. */
  ambiguous: string[];
}

/** `given` is `resource-kinds`: for a resource, KIND, KIND.GROUP or either with /VERSION, or `none`. */
export function pairResources(resources: string[], crds: Crd[], given: Record<string, string>): Pairing {
  const choices = crds.flatMap((crd) => crd.spec.versions.map((version) => ({ crd, version })));
  const found = resources.map((resource) => {
    const written = Object.hasOwn(given, resource) ? given[resource] : undefined;
    const fitting = choices.filter(({ crd: { spec }, version }) => {
      if (written !== undefined) {
        const [name, wanted] = written.toLowerCase().split("/");
        const isNamed = [spec.names.kind, `${spec.names.kind}.${spec.group}`].some((one) => one.toLowerCase() === name);
        return isNamed && (wanted === undefined ? version.storage : wanted === version.name);
      }
      const name = plain(resource.replace(/^[^_]*_/, ""));
      return name === plain(spec.names.kind + version.name) || (name === plain(spec.names.kind) && version.storage);
    });
    return { resource, fitting };
  });
  return {
    pairs: found.flatMap(({ resource, fitting: [only, other] }) => (only && !other ? { resource, ...only } : [])),
    ambiguous: found.filter(({ fitting }) => fitting.length > 1).map(({ resource }) => resource),
  };
}

/** Throws for an entry of `resource-kinds` that has paired nothing. */
export function requirePaired(resources: string[], crds: Crd[], given: Record<string, string>): void {
  const { pairs } = pairResources(resources, crds, given);
  const problems = Object.entries(given).flatMap(([resource, kind]) => {
    const meant = findNearest(resource, resources);
    if (!resources.includes(resource))
      return {
        message: `\`resource-kinds\`: The provider has no resource ${quoted(resource)}.`,
        fix: meant && `Did you mean ${meant}?`,
      };
    if (kind.toLowerCase() === "none" || pairs.some((pair) => pair.resource === resource)) return [];
    return {
      message: `\`resource-kinds\`: ${quoted(kind)} is not exactly one of the kinds, in a version that it has.`,
      fix: `Write KIND, KIND.GROUP or KIND/VERSION. The kinds are ${listed(crds.map(({ spec }) => `${spec.names.kind}.${spec.group}`))}.`,
    };
  });
  if (problems.length > 0) throw new UsageError(problems);
}

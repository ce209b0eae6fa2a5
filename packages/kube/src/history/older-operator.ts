// A rollback keeps the newer CRDs. This finds out what that means for the older operator.
import { isDeepStrictEqual } from "node:util";
import { count, Failure, gather, listed, listedUpTo, type Problem } from "@slipway/core";
import { isRefusal } from "../client/api-error.ts";
import type { Cluster } from "../client/cluster.ts";
import { type Crd, crdPath, objectsPath } from "../crds.ts";
import type { KubeObject } from "../objects.ts";
import { type Fields, findUnknownFields, recordCrd } from "./crd-records.ts";
import type { CrdRecord } from "./format.ts";

/** A CRD whose objects the older operator cannot read. */
export interface UnreadableCrd {
  name: string;
  /** The versions that the older operator knows, and those that the cluster stores. */
  known: string[];
  stored: string[];
  problem: Problem;
}

export class UnreadableCrds extends Failure {
  readonly crds: UnreadableCrd[];

  constructor(crds: UnreadableCrd[]) {
    super(crds.map(({ problem }) => problem));
    this.crds = crds;
  }
}

export interface Compatibility {
  /** The live CRDs. */
  crds: Crd[];
  unreadable: UnreadableCrd[];
  warnings: string[];
}

/** `known` are the CRDs of the revision to restore, and `newer` those of the revision that it replaces. */
export async function checkOlderOperator(
  cluster: Cluster,
  revision: number,
  { known, newer }: Record<"known" | "newer", CrdRecord[]>,
): Promise<Compatibility> {
  const outcome: Compatibility = { crds: [], unreadable: [], warnings: [] };
  const check = async ({ name, versions }: CrdRecord): Promise<void> => {
    const live = await cluster.find<Crd>(crdPath(name));
    const read = Object.keys(versions);
    const refuse = (problem: Problem): void => {
      outcome.unreadable.push({ name, known: read, stored: live?.status?.storedVersions ?? [], problem });
    };
    if (!live) {
      refuse({ message: `Revision ${revision} needs the CRD ${name}, which is no longer in the cluster.` });
      return;
    }
    outcome.crds.push(live);
    const served = recordCrd(live).versions;
    const stored = (live.status?.storedVersions ?? []).filter((version) => !read.includes(version));
    const version = read.find((one) => one in served);
    if (stored.length > 0 || version === undefined)
      refuse({
        message: `The operator of revision ${revision} knows ${name} only as ${listed(read)}, but ${stored.length > 0 ? `the cluster stores objects as ${listed(stored)}` : "the cluster no longer serves that"}.`,
        fix: `Make ${read[0] ?? ""} the served storage version again with crd-apply, run crd-migrate, and then roll back. If the older operator can read these objects all the same, set \`allow-stored-versions\`.`,
      });
    if (version !== undefined && !isDeepStrictEqual(served[version], versions[version]))
      outcome.warnings.push(...(await describeUnknownFields(cluster, live, version, versions[version] ?? true)));
  };
  const checkIfAllowed = (record: CrdRecord): Promise<void> =>
    check(record).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
      outcome.warnings.push(`It is not known whether the older operator can read ${record.name}: ${error.message}`);
    });
  await gather(known.map(checkIfAllowed));

  const added = newer.map(({ name }) => name).filter((name) => !known.some((one) => one.name === name));
  if (added.length > 0)
    outcome.warnings.push(
      `Revision ${revision} has no record of ${listedUpTo(5, added)}, so its operator may not manage those objects.`,
    );
  return outcome;
}

async function describeUnknownFields(cluster: Cluster, crd: Crd, version: string, known: Fields): Promise<string[]> {
  const paths = new Set<string>();
  const names: string[] = [];
  for await (const page of cluster.pages<KubeObject>(objectsPath(crd, version)))
    for (const object of page) {
      const unknown = findUnknownFields(object, known);
      for (const path of unknown) paths.add(path);
      if (unknown.length > 0) names.push([object.metadata.namespace, object.metadata.name].filter(Boolean).join("/"));
    }
  if (names.length === 0) return [];
  return [
    `The older operator does not know ${listedUpTo(10, [...paths])} of ${crd.metadata.name}. It ignores these fields, and may remove them when it updates an object. They are set in ${count(names.length, "object")}: ${listedUpTo(5, names)}.`,
  ];
}

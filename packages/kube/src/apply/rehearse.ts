import { gather, listed, UsageError } from "@slipway/core";
import { dryRun } from "./apply.ts";
import type { Change } from "./changes.ts";
import { type Cluster, hasStatus } from "../client/cluster.ts";
import { isCrd, isNamespace, type KubeObject, type Manifest, nameOf } from "../objects.ts";
import type { OwnWebhooks } from "../webhooks/own-webhooks.ts";
import { type Plan, targetsIn } from "./plan.ts";
import { Refusal } from "./refusal.ts";
import { isDeniedByPolicy, missingObjectIn, webhookIn } from "./server-messages.ts";
import { definitionOf, isNamespaceMissing, pathOf, type Target, withMetadata } from "./targets.ts";
import { write } from "./write.ts";

export interface Rehearsal {
  planned: Change[];
  warnings: string[];
}

/** Dry-runs all that can be before the first write, and says what would change. */
export async function rehearse(
  cluster: Cluster,
  plan: Plan,
  own: OwnWebhooks,
  pending: Manifest[] = [],
): Promise<Rehearsal> {
  const targets = targetsIn(plan);
  const absent = await absentNamespaces(cluster, targets);
  const definitions = await gather(
    targets.filter(({ object }) => isCrd(object)).map((target) => write(cluster, target, true)),
  );
  const changing = definitions.filter(({ action }) => action !== "unchanged").map(({ target }) => target);
  // What the operator that is about to be replaced has refused.
  const excused = new Map<Target, Refusal>();

  const rehearseOne = async (target: Target): Promise<Change> => {
    // The server would judge it by a schema that is about to be replaced.
    if (definitionOf(target.object, [...changing, ...pending])) return assumed(cluster, target);
    const created: Change = { target, action: "created", after: target.object };
    const namespaceIsMissing = absent.has(target.object.metadata.namespace);
    try {
      if (!namespaceIsMissing) return await write(cluster, target, true);
      // In another namespace, a misspelt field or a bad value is refused all the same.
      await dryRun(cluster, withMetadata(target, { namespace: "default" }));
      return created;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (namespaceIsMissing && dependsOnNamespace(error)) return created;
      const { webhook } = error;
      if (webhook && (webhook.name ? await own.has(webhook.name) : plan.resources.includes(target))) {
        excused.set(target, error);
        return assumed(cluster, target);
      }
      // Such as a binding whose role, or a pod whose service account, is among the manifests.
      const missing = missingObjectIn(error.answer);
      if (targets.some((other) => other !== target && other.object.metadata.name === missing)) return created;
      throw new Refusal(target, error.answer);
    }
  };
  const planned = [...definitions, ...(await gather(targets.filter(({ object }) => !isCrd(object)).map(rehearseOne)))];

  // An operator that stays as it is would deny the same again.
  const isOperatorChanging = planned.some(
    ({ target, action }) => action !== "unchanged" && !plan.resources.includes(target),
  );
  const denials = [...excused.values()].filter(({ webhook }) => !isOperatorChanging && webhook?.kind === "denied");
  await gather(denials.map((denial) => Promise.reject(denial)));

  const unchecked = listed([...excused.keys()].map(({ object }) => nameOf(object)));
  const warning = `The dry run could not check ${unchecked}: the operator's own webhook, as it runs now, refuses that or does not answer. The new operator will judge it.`;
  return { planned, warnings: excused.size > 0 ? [warning] : [] };
}

/** What `default` forbids or holds says nothing about the namespace that will be made. */
function dependsOnNamespace({ answer, webhook, isImmutable }: Refusal): boolean {
  return answer.status === 403 || webhook !== undefined || isImmutable || isDeniedByPolicy(answer);
}

/** The change, where the server cannot be asked for it. */
async function assumed(cluster: Cluster, target: Target): Promise<Change> {
  const change: Change = { target, action: "configured", after: target.object };
  try {
    const before = await cluster.find<KubeObject>(pathOf(target));
    return { ...change, before, action: before ? "configured" : "created" };
  } catch (error) {
    // Only an object that exists needs converting.
    if (hasStatus(error, 500) && webhookIn(error)) return change;
    throw error;
  }
}

/** The namespaces that the manifests will create. One that is needed, absent and not among them is a mistake. */
async function absentNamespaces(cluster: Cluster, targets: Target[]): Promise<Set<string | undefined>> {
  const declared = new Set(
    targets.filter(({ object }) => isNamespace(object)).map(({ object }) => object.metadata.name),
  );
  const users = Map.groupBy(targets, ({ object }) => object.metadata.namespace);
  const absent = await gather(
    [...users].map(async ([name, [first]]) => {
      if (name === undefined || !first || !(await isNamespaceMissing(cluster, name))) return [];
      if (declared.has(name)) return [name];
      throw new UsageError({
        message: `${nameOf(first.object)}: there is no such namespace.`,
        fix: "Add a Namespace to the manifests, or create it.",
        file: first.file,
      });
    }),
  );
  return new Set(absent.flat());
}

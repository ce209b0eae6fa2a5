import { gather, memo } from "@slipway/core";
import pLimit from "p-limit";
import { ignoreStatus } from "../client/api-error.ts";
import type { Cluster } from "../client/cluster.ts";
import { type KubeObject, nameOf, valueAt } from "../objects.ts";
import { fieldManager } from "../apply/ownership.ts";
import { Refusal } from "../apply/refusal.ts";
import { webhookIn } from "../apply/server-messages.ts";
import { isWorkload } from "../rollout/rollout.ts";
import { apiPath, pathOf, type Target } from "../apply/targets.ts";
import { admissionApi, webhookPlurals } from "./kinds.ts";
import { isServedBy, type WebhookConfiguration } from "./webhooks.ts";

/** Requests that must not be sent to a webhook. */
interface Exemption {
  /** For the log. */
  what: string;
  /** In CEL. */
  test: string;
}

const conditionName = "slipway-bypass";
/** The API server sees a bypass only after a delay, because it reads the configurations through a watch. */
const settleMs = 10_000;
const literal = (text: string): string => JSON.stringify(text);
const inNamespace = ({ metadata: { namespace } }: KubeObject): string =>
  namespace ? ` && has(request.namespace) && request.namespace == ${literal(namespace)}` : "";

function exemptionOf({ object, plural }: Target): Exemption {
  const name = literal(object.metadata.name);
  return {
    what: nameOf(object),
    test: `request.resource.resource == ${literal(plural)} && has(request.name) && request.name == ${name}${inNamespace(object)}`,
  };
}

/** Also covers the ReplicaSets and ControllerRevisions of the workload. */
function exemptionOfPods(workload: KubeObject): Exemption {
  const labels = Object.entries(valueAt(workload, "spec", "selector", "matchLabels") ?? {}).map(
    ([name, value]) => ` && object.metadata.?labels[?${literal(name)}].orValue("") == ${literal(String(value))}`,
  );
  return {
    what: `the pods of ${nameOf(workload)}`,
    test: `object != null && request.resource.resource in ["pods", "replicasets", "controllerrevisions"]${inNamespace(workload)}${labels.join("")}`,
  };
}

/**
 * The live admission webhooks that the operator serves: those that the manifests name, and those that call one of the
 * manifests' Services. A broken or older operator must not refuse its replacement, so they can be bypassed for a while.
 */
export class OwnWebhooks {
  /** The objects that were written while a webhook was bypassed. That webhook must still check them. */
  readonly bypassed: Target[] = [];
  readonly #cluster: Cluster;
  readonly #targets: Target[];
  readonly #listed = memo<Target[]>();
  readonly #inTurn = pLimit(1);
  /** By the webhook's name. */
  readonly #exemptions = new Map<string, Set<string>>();

  constructor(cluster: Cluster, targets: Target[]) {
    this.#cluster = cluster;
    this.#targets = targets;
  }

  async has(name: string): Promise<boolean> {
    return (await this.#configurationsOf(name)).length > 0;
  }

  /** Runs a write to the target, and bypasses each of these webhooks that refuses it. */
  async bypassing<T>(target: Target, work: () => Promise<T>): Promise<T> {
    const firstRefused = new Map<string, number>();
    for (;;) {
      try {
        return await work();
      } catch (error) {
        const name = error instanceof Refusal ? error.webhook?.name : undefined;
        if (name === undefined || Date.now() - (firstRefused.get(name) ?? Infinity) > settleMs) throw error;
        if (!(await this.#bypass(name, exemptionOf(target)))) throw error;
        // There is no event when a ReplicaSet cannot be scaled, so the pods are exempted in advance.
        if (isWorkload(target.object)) await this.#bypass(name, exemptionOfPods(target.object));
        if (!firstRefused.has(name)) firstRefused.set(name, Date.now());
        if (!this.bypassed.includes(target)) this.bypassed.push(target);
        await this.#cluster.pause(100);
      }
    }
  }

  /** `message` says why a controller cannot create the workload's pods. */
  async admitPods(workload: KubeObject, message: string): Promise<void> {
    const name = webhookIn(message)?.name;
    if (name !== undefined) await this.#bypass(name, exemptionOfPods(workload));
  }

  /** Returns false, and does nothing, if the webhook is not the operator's. */
  async #bypass(name: string, { what, test }: Exemption): Promise<boolean> {
    if (!(await this.has(name))) return false;
    const tests = this.#exemptions.get(name) ?? new Set();
    if (tests.has(test)) return true;
    this.#exemptions.set(name, tests.add(test));
    this.#cluster.context.log.warn(
      `The operator's own webhook ${name} refuses ${what}. The webhook is bypassed for this request until the new operator runs.`,
    );
    await this.#inTurn(() => this.#patch(name, { expression: [...tests].map((one) => `!(${one})`).join(" && ") }));
    return true;
  }

  async endBypass(): Promise<void> {
    for (const name of [...this.#exemptions.keys()]) {
      await this.#patch(name, { $patch: "delete" });
      this.#exemptions.delete(name);
    }
  }

  async #patch(name: string, condition: object): Promise<void> {
    for (const target of await this.#configurationsOf(name)) {
      await this.#cluster
        .text({
          method: "PATCH",
          path: pathOf(target),
          query: { fieldManager },
          contentType: "application/strategic-merge-patch+json",
          body: { webhooks: [{ name, matchConditions: [{ name: conditionName, ...condition }] }] },
        })
        // It may have been pruned a moment ago.
        .catch(ignoreStatus(404));
    }
  }

  async #configurationsOf(name: string): Promise<Target[]> {
    const isDeclared = ({ kind, metadata }: KubeObject): boolean =>
      this.#targets.some(({ object }) => object.kind === kind && object.metadata.name === metadata.name);
    return (await this.#listed("", () => this.#list())).filter(({ object }) =>
      (object as WebhookConfiguration).webhooks?.some(
        (one) => one.name === name && (isDeclared(object) || isServedBy(one.clientConfig, this.#targets)),
      ),
    );
  }

  async #list(): Promise<Target[]> {
    const ofKind = async ([kind, plural]: [string, string]): Promise<Target[]> => {
      const named = async (): Promise<(KubeObject | undefined)[]> =>
        gather(
          this.#targets
            .filter((one) => one.plural === plural)
            .map((one) => this.#cluster.find<KubeObject>(pathOf(one))),
        );
      // An account may have permissions only for the operator's own configurations.
      const all = await this.#cluster.list<KubeObject>(`${apiPath(admissionApi)}/${plural}`).catch(ignoreStatus(403));
      return (all ?? (await named())).flatMap((one) =>
        one ? [{ plural, object: { ...one, apiVersion: admissionApi, kind } }] : [],
      );
    };
    return (await gather(Object.entries(webhookPlurals).map(ofKind))).flat();
  }
}

/** Repeats a write while a webhook cannot be reached. A denial counts as an answer, and is not repeated. */
export async function retryUntilAnswered<T>(cluster: Cluster, timeoutMs: number, work: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Refusal) || !error.webhook || error.webhook.kind === "denied" || Date.now() > deadline)
        throw error;
      await cluster.pause(500);
    }
  }
}

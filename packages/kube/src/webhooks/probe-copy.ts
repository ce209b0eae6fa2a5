import { randomUUID } from "node:crypto";
import { apply } from "../apply/apply.ts";
import type { Cluster } from "../client/cluster.ts";
import type { KubeObject } from "../objects.ts";
import { tryCreate } from "./probe-samples.ts";
import { type Outcome, unanswered } from "./probe-types.ts";
import { Refusal } from "../apply/refusal.ts";
import { isBrokenResponse, isCreateForbidden, webhookIn } from "../apply/server-messages.ts";
import { remove } from "../apply/remove.ts";
import { type Target, withMetadata } from "../apply/targets.ts";
import { admissionApi, webhookPlurals } from "./kinds.ts";
import type { Webhook } from "./webhooks.ts";

const label = "slipway.probe";
const [copy, end] = ["copy.probe.slipway.invalid", "end.probe.slipway.invalid"];
const attempts = 25;

/**
 * Calls a webhook that an ordinary dry run cannot test: it has selectors, its failures are ignored, or a valid object
 * for it is hard to generate. A temporary configuration has the same address, and applies only to an object with a
 * unique label. It is a mutating configuration whose name sorts first, so it is called before all other checks.
 */
export class WebhookCopy {
  readonly #cluster: Cluster;
  readonly #name: string;
  readonly #labels = { [label]: randomUUID() };
  #applied: { target: Target; after: KubeObject } | undefined;

  constructor(cluster: Cluster, name: string) {
    this.#cluster = cluster;
    this.#name = `0-slipway-probe.${name}`.slice(0, 253).replace(/[.-]+$/, "");
  }

  /** Takes the first of the samples that this account may create. */
  async call(webhook: Webhook, samples: Target[]): Promise<Outcome> {
    const { clientConfig, admissionReviewVersions, timeoutSeconds } = webhook;
    const shared = {
      admissionReviewVersions,
      timeoutSeconds,
      sideEffects: "None",
      failurePolicy: "Fail",
      objectSelector: { matchLabels: this.#labels },
      rules: [{ apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: ["CREATE"] }],
    };
    // The second webhook has no Service. A refusal that names it shows that the first was called, and admitted the
    // object.
    const webhooks = [
      { ...shared, name: copy, clientConfig },
      { ...shared, name: end, clientConfig: { service: { namespace: "default", name: "slipway-probe-end" } } },
    ];
    const kind = "MutatingWebhookConfiguration";
    const object = { apiVersion: admissionApi, kind, metadata: { name: this.#name }, webhooks };
    try {
      this.#applied = await apply(this.#cluster, { plural: webhookPlurals[kind], object });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { is: "unknown", reason: `the check needs a temporary ${kind}. ${error.message}` };
    }

    let reason = "the API server did not call it.";
    for (const sample of samples) {
      const labelled = withMetadata(sample, { labels: { ...sample.object.metadata.labels, ...this.#labels } });
      for (let attempt = 0; attempt < attempts; attempt++) {
        const refusal = await tryCreate(this.#cluster, labelled);
        const answer = refusal && webhookIn(refusal);
        if (answer?.name === end || (answer?.name === copy && answer.kind === "denied")) return { is: "answered" };
        if (refusal && answer?.name === copy)
          return {
            ...unanswered(refusal, webhook.failurePolicy === "Fail"),
            reason: refusal.message.replace(`"${copy}"`, `"${webhook.name}"`),
            mayHaveCrashed: isBrokenResponse(refusal),
          };
        reason = refusal?.message ?? reason;
        if (refusal?.status === 403 && isCreateForbidden(refusal)) break;
        await this.#cluster.pause(100);
      }
    }
    return { is: "unknown", reason };
  }

  async remove(): Promise<void> {
    if (this.#applied) await remove(this.#cluster, this.#applied.target, this.#applied.after);
  }
}

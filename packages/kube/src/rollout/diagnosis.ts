import { isRecord, type Problem } from "@slipway/core";
import { type Cluster, hasStatus } from "../client/cluster.ts";
import { creationFault, type Fault, faultsOf } from "./faults.ts";
import type { KubeObject } from "../objects.ts";
import type { OwnWebhooks } from "../webhooks/own-webhooks.ts";
import { type Event, isReady, newestRevision, type Pod, podsOfTask, warningsIn } from "./revision.ts";
import { isWorkload } from "./rollout.ts";
import { coreTarget, pathOf } from "../apply/targets.ts";

export interface Suspect {
  fault: Fault;
  pod?: Pod;
  events: Event[];
}

export interface Circumstances {
  /** The pods are from before this deploy, which changed something that may cure them, such as their pull secret. */
  mayBeCured?: boolean;
  /** Secrets that a controller is about to make. */
  promised?: ReadonlySet<string>;
  /** Whether a Job still runs, which may make a Secret or a ConfigMap that is missing. */
  isJobRunning?: () => boolean;
  /** These are bypassed if they refuse the pods. */
  own?: OwnWebhooks;
}

const lastingMs = 4000;
const intervalMs = 700;
const [eventsShown, linesShown] = [8, 20];

/** Looks at one rollout's new pods again and again, and says when a fault is certain. */
export class Diagnosis {
  /** The worst of what was last seen, certain or not. */
  suspect: Suspect | undefined;
  pods: Pod[] = [];
  readonly #cluster: Cluster;
  readonly #circumstances: Circumstances;
  readonly #firstSeen = new Map<string, { at: number; occurrences: number }>();
  #lookedAt = Date.now();
  #isBlind = false;

  constructor(cluster: Cluster, circumstances: Circumstances) {
    this.#cluster = cluster;
    this.#circumstances = circumstances;
  }

  /** Looks at most every `intervalMs`, unless it is urgent, and not at all without the rights. */
  async lookIfAllowed(workload: KubeObject, isUrgent: boolean): Promise<Suspect | undefined> {
    if (this.#isBlind || (!isUrgent && Date.now() - this.#lookedAt < intervalMs)) return undefined;
    this.#lookedAt = Date.now();
    return this.look(workload).catch((error: unknown) => {
      if (!hasStatus(error, 403)) throw error;
      this.#isBlind = true;
      this.#cluster.context.log.warn(
        `Without the right to list pods, replicasets and events, a failure is found only by its timeout: ${error.message}`,
      );
      return undefined;
    });
  }

  /** Takes a workload or a task. */
  async look(workload: KubeObject): Promise<Suspect | undefined> {
    const { namespace } = workload.metadata;
    const [{ pods, owner }, warnings] = await Promise.all([
      isWorkload(workload) ? newestRevision(this.#cluster, workload) : podsOfTask(this.#cluster, workload),
      warningsIn(this.#cluster, namespace),
    ]);
    const about = (uid: string | undefined): Event[] =>
      warnings.filter(({ involvedObject }) => involvedObject.uid === uid);
    const suspects: Suspect[] = pods
      .filter((pod) => !isReady(pod))
      .flatMap((pod) => {
        const events = about(pod.metadata.uid);
        return faultsOf(pod, events).map((fault) => ({ fault, pod, events }));
      });
    const uncreated = creationFault(about(owner));
    this.pods = pods;
    this.suspect = suspects[0] ?? (uncreated && { fault: uncreated, events: about(owner) });
    if (uncreated) await this.#circumstances.own?.admitPods(workload, uncreated.cause);

    // How often a task may crash is for its own backoffLimit to say.
    const judged = suspects.filter(({ fault }) => isWorkload(workload) || fault.container === undefined);
    for (const suspect of judged) if (await this.#isCertain(suspect, namespace)) return suspect;
    return undefined;
  }

  async #isCertain({ fault, pod }: Suspect, namespace: string | undefined): Promise<boolean> {
    const identity = `${pod?.metadata.uid ?? ""} ${fault.container ?? fault.cause}`;
    const first = this.#firstSeen.get(identity) ?? { at: Date.now(), occurrences: fault.occurrences ?? 0 };
    this.#firstSeen.set(identity, first);

    if (fault.outlook === "passing") return false;
    if (fault.outlook === "definite")
      return !this.#circumstances.mayBeCured || (fault.occurrences ?? Infinity) > first.occurrences;
    if (Date.now() - first.at < lastingMs) return false;
    if (!fault.absent) return true;

    // kubelet's word may be old: it looks again only every few seconds.
    const { kind, name, key } = fault.absent;
    const { promised, isJobRunning } = this.#circumstances;
    if ((kind === "Secret" && promised?.has(name)) || isJobRunning?.()) return false;
    const found = await this.#cluster
      .find<KubeObject>(pathOf(coreTarget(kind, name, namespace)))
      .catch(() => undefined);
    return !found || (key !== undefined && !(isRecord(found.data) && key in found.data));
  }
}

/** The Secrets that cert-manager, external-secrets and their like are asked to make. */
export function promisedSecrets(objects: KubeObject[]): Set<string> {
  const names = objects.flatMap(({ kind, metadata, spec }) => {
    const { secretName, target } = isRecord(spec) ? spec : {};
    return [secretName, isRecord(target) && target.name, /.Secret$/.test(kind) && metadata.name];
  });
  return new Set(names.filter((name) => typeof name === "string"));
}

/** The fix, the warnings and the end of the log. */
export async function evidenceFor(
  cluster: Cluster,
  { fault, pod, events }: Suspect,
): Promise<Pick<Problem, "fix" | "evidence">> {
  const lines = events
    .slice(-eventsShown)
    .map(
      ({ involvedObject, reason, message = "" }) =>
        `${involvedObject.kind.toLowerCase()}/${involvedObject.name}: ${reason}: ${message.trim()}`,
    );
  const container = fault.container ?? pod?.spec.containers[0]?.name;
  if (pod && container) {
    const path = `${pathOf(coreTarget("Pod", pod.metadata.name, pod.metadata.namespace))}/log`;
    // A container that never started has no log, and one that was just restarted has only its previous one.
    const tail = (previous: string): Promise<string> =>
      cluster
        .text({ path, query: { container, previous, tailLines: String(linesShown), limitBytes: "16384" } })
        .catch(() => "");
    const log = (await tail("false")) || (await tail("true"));
    if (log.trim()) lines.push(`The end of the log of ${container}:`, log.trimEnd());
  }
  return { fix: fault.fix, evidence: lines.join("\n") };
}

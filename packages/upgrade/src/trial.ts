// The eight stages of an upgrade test, in a cluster that has passed the guard.
import { count, Failure, gather, listed, problemsOf, tally } from "@slipway/core";
import { type Cluster, identityOf, nameOf, type Pod, remove, UnreadableCrds } from "@slipway/kube";
import type { Checklist, Verdict } from "./checklist.ts";
import { applyManifests, type Placement } from "./cluster/apply-files.ts";
import { DeletionWatch } from "./cluster/finalizers.ts";
import { recordAsOwn, testApp } from "./cluster/guard.ts";
import { deployOperator, findCrashes, listOperatorPods, type Operator } from "./cluster/operator.ts";
import { Examples, type Setup, type TerraformSettings } from "./examples.ts";
import type { Observation } from "./findings.ts";
import type { Observer } from "./observe/observer.ts";
import { isProbe, type Snapshot, withRole } from "./observe/snapshot.ts";
import { WatchedObjects } from "./observe/watched-objects.ts";
import type { Patience } from "./observe/writes.ts";
import type { Build } from "./releases/build.ts";
import type { Project } from "./releases/project.ts";
import { afterRollback, describeUnreadable, findNewFinalizers } from "./rollback-findings.ts";

export interface Candidate extends Project {
  build: Promise<Build>;
}

export interface TrialSettings extends Patience {
  base: Candidate;
  next: Candidate;
  prune: boolean;
  terraform?: Omit<TerraformSettings, "namespace">;
}

export class Trial {
  /** Unset if the rollback was not tried. */
  canRollBack: boolean | undefined;
  readonly #cluster: Cluster;
  readonly #observer: Observer;
  readonly #settings: TrialSettings;
  readonly #objects: WatchedObjects;
  readonly #deletions: DeletionWatch;
  readonly #baseOperator: Operator;
  readonly #examples: Examples | undefined;
  readonly #samples = new Set<string>();
  /** The UIDs of the custom resources that come with the operator. */
  readonly #builtIn = new Set<string | undefined>();
  #baseSnapshot: Snapshot = new Map();
  #operator: Operator;
  #pods: Pod[] = [];
  #isRolledBack = false;

  /** The base's operator runs already. */
  constructor(cluster: Cluster, observer: Observer, operator: Operator, settings: TrialSettings) {
    this.#cluster = cluster;
    this.#observer = observer;
    this.#settings = settings;
    this.#operator = this.#baseOperator = operator;
    this.#objects = new WatchedObjects(cluster, observer, settings);
    this.#deletions = new DeletionWatch(cluster, observer, settings.timeoutMs);
    const { terraform } = settings;
    this.#examples = terraform && new Examples(cluster.context, { ...terraform, namespace: operator.namespace });
  }

  async run(checklist: Checklist): Promise<void> {
    const stages = {
      create: () => this.#create(),
      note: () => this.#note(),
      upgrade: () => this.#upgrade(),
      compare: () => this.#compare(),
      examples: () => this.#deletions.during(() => this.#tryExamples()),
      rollback: () => this.#rollBack(),
    };
    for (const [id, stage] of Object.entries(stages)) {
      const recorded = (): Promise<Verdict> => stage().finally(() => this.#record());
      if (!(await checklist.run(id as keyof typeof stages, recorded))) break;
    }
    await checklist.run("destroy", () => this.#destroy().finally(() => this.#record()));
    checklist.problems.push(...(this.#examples?.describeKeptStates() ?? []));
  }

  /** Without the record, the next test refuses this cluster. That is safe, so an error here fails nothing. */
  async #record(): Promise<void> {
    const cluster = this.#cluster.forCleanUp();
    await this.#observer
      .listResources(cluster)
      .then((resources) =>
        recordAsOwn(
          cluster,
          resources.map(({ object }) => object),
        ),
      )
      .catch(() => undefined);
  }

  get #placement(): Placement {
    return { namespace: this.#baseOperator.namespace, timeoutMs: this.#settings.timeoutMs };
  }

  async #applySamples({ release, samples }: Project): Promise<void> {
    for (const target of await release.explain(() => applyManifests(this.#cluster, samples, this.#placement)))
      this.#samples.add(identityOf(target.object));
  }

  async #create(): Promise<Verdict> {
    const { base } = this.#settings;
    await this.#observer.readCrds();
    for (const { object } of await this.#observer.listResources()) this.#builtIn.add(object.metadata.uid);
    await this.#applySamples(base);
    const setup = await setupOf(base);
    return { seen: setup && (await this.#examples?.applyBase(setup)), summary: `Applied ${describeFixtures(base)}` };
  }

  async #note(): Promise<Verdict> {
    const seen = await this.#objects.noteBase();
    this.#baseSnapshot = this.#objects.noted;
    const resources = withRole(this.#baseSnapshot, "resource");
    if (resources.length === 0)
      throw new Failure({
        message: "There is no custom resource in this cluster, so an upgrade would prove nothing.",
        fix: "Check that the provider talks to this cluster's operator, as set by `port-forward` and `upgrade-env`. Or set `samples`.",
      });
    const owned = count(this.#baseSnapshot.size - resources.length, "object");
    return { seen, summary: `${tally(resources.map(({ object }) => object.kind))}, which own ${owned}` };
  }

  async #deployNext(): Promise<void> {
    const { next, prune } = this.#settings;
    this.#operator = await deployOperator(this.#cluster, next, (await next.build).imageRef, prune);
  }

  async #upgrade(): Promise<Verdict> {
    await this.#deployNext();
    this.#pods = await listOperatorPods(this.#cluster, this.#operator);
    const { kinds, seen } = await this.#objects.requireAtWork(this.#operator, this.#baseOperator);
    return { seen, summary: `The new operator acts on ${kinds}` };
  }

  async #compare(): Promise<Verdict> {
    const seen = await this.#objects.compare();
    return {
      seen: [...seen, ...(await findCrashes(this.#cluster, this.#operator, this.#pods))],
      summary: `No spec changed, nothing was restarted, and nothing was written for ${this.#settings.quietMs / 1000} s`,
    };
  }

  async #tryExamples(): Promise<Verdict> {
    const { base, next } = this.#settings;
    const [older, newer] = await Promise.all([setupOf(base), setupOf(next)]);
    const [seen, done]: [Observation[], string[]] = [[], []];
    if (older && this.#examples) {
      seen.push(...(await this.#examples.requireEmptyPlan(older, "old-provider", "with the old provider")));
      const provider = newer?.provider?.address === older.provider?.address ? newer?.provider : undefined;
      const isNew = provider && provider.build?.h1 !== older.provider?.build?.h1;
      if (isNew)
        seen.push(
          ...(await this.#examples.requireEmptyPlan({ ...older, provider }, "new-provider", "with the new provider")),
        );
      done.push(
        `The plan is empty with ${isNew ? "the old and the new provider" : provider ? "the provider, which is unchanged" : "the old provider"}`,
      );
    }
    seen.push(...((await this.#examples?.applyNew(newer)) ?? []));
    await this.#applySamples(next).catch((error: unknown) => {
      this.#cluster.context.signal.throwIfAborted();
      for (const { message, evidence } of problemsOf(error))
        seen.push({ rule: "new-examples", subject: "samples", path: "", what: message, evidence });
    });
    return { seen, summary: [...done, `Applied ${describeFixtures(next)}`].join(". ") };
  }

  async #rollBack(): Promise<Verdict> {
    const { base, next, prune } = this.#settings;
    const { namespace, revision } = this.#baseOperator;
    await this.#objects.noteAgain();
    const seen = findNewFinalizers(this.#baseSnapshot, this.#objects.noted);
    try {
      await next.release.run("rollback", { app: testApp, namespace, revision, prune });
    } catch (error) {
      if (this.#cluster.context.signal.aborted) throw error;
      this.canRollBack = false;
      const failed = (): Observation[] =>
        problemsOf(error).map(({ message, evidence }) => ({
          rule: "rollback-impossible",
          subject: this.#baseOperator.workloads.map(nameOf)[0] ?? "the operator",
          path: "",
          what: `This release cannot be rolled back. ${message}`,
          evidence,
        }));
      return { seen: error instanceof UnreadableCrds ? describeUnreadable(error) : failed(), summary: "" };
    }
    this.#isRolledBack = true;
    const pods = await listOperatorPods(this.#cluster, this.#baseOperator);
    const atWork = await this.#objects.requireAtWork(this.#baseOperator, this.#operator);
    const older = await setupOf(base);
    const checks = await gather([
      this.#objects.compare(),
      older && this.#examples?.requireEmptyPlan(older, "old-provider", "with the old provider"),
    ]);
    const crashes = await findCrashes(this.#cluster, this.#baseOperator, pods);
    // If no probe is possible, the upgrade has reported that already.
    const found = [...(atWork.kinds ? atWork.seen : []), ...checks.flatMap((one) => one ?? []), ...crashes].map(
      afterRollback,
    );
    this.canRollBack = found.every(({ isWarning }) => isWarning);
    const effects = [...seen, ...found].length;
    return {
      seen: [...seen, ...found],
      summary: `This release can be rolled back${effects > 0 ? `, with ${count(effects, "side effect")}` : ""}`,
    };
  }

  /** With the new operator, which is the one that users will delete objects with. */
  async #destroy(): Promise<Verdict> {
    if (this.#isRolledBack) {
      await this.#deployNext();
      await this.#objects.requireAtWork(this.#operator, this.#baseOperator);
    }
    await this.#observer.readCrds();
    const problems = await this.#deletions.during(async () => {
      const failures = (await this.#examples?.destroyAll()) ?? [];
      const samples = (await this.#observer.listResources()).filter(({ object }) =>
        this.#samples.has(identityOf(object)),
      );
      await gather(samples.map((one) => remove(this.#cluster, one, one.object)));
      return failures;
    });
    await this.#deletions.waitForDeletions();
    const { stuck } = this.#deletions;
    if (problems.length > 0)
      throw new Failure([...stuck.map(({ subject, what }) => ({ message: `${subject}: ${what}` })), ...problems]);
    const left = (await this.#observer.listResources()).filter(
      ({ object: { metadata } }) => !this.#builtIn.has(metadata.uid) && !isProbe(metadata) && !metadata.ownerReferences,
    );
    const what = "It is still there after the destroy.";
    return {
      seen: [
        ...stuck,
        ...left.map(({ object }): Observation => ({
          rule: "left-behind",
          subject: nameOf(object),
          path: "",
          what,
          isWarning: true,
        })),
      ],
      summary: "No finalizer is stuck",
    };
  }
}

async function setupOf({ release, terraform, build }: Candidate): Promise<Setup | undefined> {
  return terraform && { ...terraform, release, provider: (await build).provider };
}

function describeFixtures({ terraform, samples }: Project): string {
  const examples = terraform?.examples.length ?? 0;
  return (
    listed([
      ...(examples > 0 ? [count(examples, "example")] : []),
      ...(samples.length > 0 ? [count(samples.length, "sample")] : []),
    ]) || "nothing"
  );
}

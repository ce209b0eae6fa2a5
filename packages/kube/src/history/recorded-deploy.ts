// Runs a deploy under the app's Lease, writes it down as a revision, and prunes after it.
import { isDeepStrictEqual } from "node:util";
import { causeOf } from "@slipway/core";
import type { Change } from "../apply/changes.ts";
import type { Deployed, Journal } from "../apply/deploy.ts";
import { isNamespaceMissing, type Target } from "../apply/targets.ts";
import { write } from "../apply/write.ts";
import { isRefusal } from "../client/api-error.ts";
import type { Cluster } from "../client/cluster.ts";
import { identityOf, isNamespace, type KubeObject, referenceTo } from "../objects.ts";
import type { Origins } from "../rollout/origins.ts";
import { isWebhookConfiguration } from "../webhooks/kinds.ts";
import type { App, Content, CrdRecord, Revision, State } from "./format.ts";
import { Lease } from "./lease.ts";
import { decidePruning, findLeftovers, type Leftover, prune, targetOfLeftover } from "./leftovers.ts";
import { collectOrigins, entriesOf, inheritOrigins, isRecorded, resultOf } from "./new-revision.ts";
import { History, type NewRevision, UnreadableHistory } from "./store.ts";

export interface RunSettings {
  /** Who deploys, and the page of the workflow's run. */
  who: string;
  link?: string;
  prune: boolean;
  dryRun: boolean;
  leaseTimeoutMs: number;
}

/** What one deploy or rollback applies. */
export interface Attempt<T extends Deployed> {
  targets: Target[];
  about: Omit<NewRevision, "who" | "link">;
  crds: CrdRecord[];
  run(journal: Journal): Promise<T>;
}

export interface Recorded {
  /** The revision that this run wrote, or the one that it found running already. */
  revision?: number;
  /** Those that were not pruned. */
  leftovers: Leftover[];
}

/** Another deploy has created the app's namespace at the same time, so the dry run is out of date. */
class Overtook extends Error {}

export class RecordedDeploy {
  readonly #cluster: Cluster;
  readonly #app: App;
  readonly #settings: RunSettings;
  readonly #lease: Lease;
  /** Unset if there can be none. */
  #history: History | undefined;
  #isOpen = false;
  #revision: Revision | undefined;

  constructor(cluster: Cluster, app: App, settings: RunSettings) {
    this.#cluster = cluster;
    this.#app = app;
    this.#settings = settings;
    this.#lease = new Lease(cluster, app, [settings.who, settings.link].filter(Boolean).join(", "));
  }

  /** `prepare` is called when this run has the Lease, so that what it reads stays true. */
  async run<T extends Deployed>(prepare: (history: History | undefined) => Promise<Attempt<T>>): Promise<T & Recorded> {
    const attempt = async (): Promise<T & Recorded> => this.#attempt(await prepare(this.#history));
    try {
      if (!(await isNamespaceMissing(this.#cluster, this.#app.namespace))) await this.#open();
      return await attempt().catch((error: unknown) => {
        if (error instanceof Overtook) return attempt();
        throw error;
      });
    } catch (error) {
      if (this.#revision?.state === "pending")
        this.#cluster.context.log.warn(
          `Revision ${this.#revision.number} did not finish, and its changes so far stay in the cluster. Deploy again, or run rollback.`,
        );
      await this.#end("interrupted").catch(() => undefined);
      throw error;
    } finally {
      await this.#lease.release();
    }
  }

  async #open(): Promise<void> {
    this.#isOpen = true;
    if (!this.#settings.dryRun)
      await this.#unlessRefused("Other deploys are not kept out, because the Lease cannot be written", () =>
        this.#lease.acquire(this.#settings.leaseTimeoutMs),
      );
    this.#history = await this.#unlessRefused(noHistory, () => History.read(this.#cluster, this.#app));
  }

  async #attempt<T extends Deployed>(attempt: Attempt<T>): Promise<T & Recorded> {
    const { last, origins, leftovers } = await this.#readPast(attempt);
    const prunable = leftovers.filter(({ keptBecause }) => !keptBecause);
    const staleWebhooks = prunable.filter(({ object }) => isWebhookConfiguration(object)).map(targetOfLeftover);
    let number: number | undefined;

    const begin = async (planned: Change[]): Promise<Change[]> => {
      const made = this.#isOpen ? [] : await this.#createNamespace(attempt.targets);
      const [newest] = this.#history?.revisions ?? [];
      const isSame =
        newest?.state === "deployed" &&
        newest.hash === attempt.about.hash &&
        newest.commit === attempt.about.commit &&
        isDeepStrictEqual(last?.crds, attempt.crds) &&
        planned.every(({ target, action }) => action === "unchanged" || !isRecorded(target));
      if (!isSame)
        await this.#add(attempt, {
          objects: entriesOf(planned),
          leftovers: leftovers.map(({ plural, object, uid }) => ({ plural, object: referenceTo(object), uid })),
          origins: collectOrigins(planned, staleWebhooks, origins),
        });
      number = isSame ? newest.number : this.#revision?.number;
      return made;
    };

    const deployed = await attempt.run({ origins, staleWebhooks, begin });
    const hasFailed = deployed.problems.length > 0;
    await this.#end(
      hasFailed ? (deployed.isRolledBack ? "rolled-back" : "failed") : "deployed",
      deployed.changes,
    ).catch((error: unknown) => {
      if (!hasFailed) throw error;
      this.#cluster.context.log.warn(`The history still shows this deploy as pending: ${causeOf(error)}`);
    });
    if (hasFailed) return { ...deployed, revision: number, leftovers: [] };

    // After the revision has ended, so that no later rollback expects the pruned objects.
    const done = new Set(
      deployed.changes.filter(({ action }) => action === "pruned").map(({ after }) => identityOf(after)),
    );
    const rest = prunable.filter(({ object }) => !done.has(identityOf(object)));
    const { changes, problems } = await prune(this.#cluster, rest, this.#settings.dryRun);
    return {
      ...deployed,
      changes: [...deployed.changes, ...changes],
      problems,
      revision: number,
      leftovers: leftovers.filter(({ keptBecause }) => keptBecause),
    };
  }

  async #readPast({ targets, about }: Attempt<Deployed>): Promise<Past> {
    const history = this.#history;
    const [newest] = history?.revisions ?? [];
    const last =
      newest &&
      (await this.#unlessRefused("What earlier deploys applied is not known", async () => history?.load(newest)));
    if (!newest || !last) return { origins: new Map(), leftovers: [] };
    if (newest.state === "pending" || newest.state === "interrupted")
      this.#cluster.context.log.info(`Revision ${newest.number} did not finish. This run takes over its changes.`);

    const staying = targets.map(({ object }) => object);
    // An older operator does not serve a newer one's webhooks, so they would block requests.
    const wants = (object: KubeObject): boolean =>
      this.#settings.prune || (about.restores !== undefined && isWebhookConfiguration(object));
    const found = await findLeftovers(this.#cluster, last, staying);
    const leftovers = await decidePruning(this.#cluster, this.#app, { leftovers: found, staying, wants });
    return { last, origins: inheritOrigins(newest, last), leftovers };
  }

  /** The Lease and the history need their namespace, so in a first install that one object comes before them. */
  async #createNamespace(targets: Target[]): Promise<Change[]> {
    const target = targets.find(({ object }) => isNamespace(object) && object.metadata.name === this.#app.namespace);
    const made = target ? [await write(this.#cluster, target)] : [];
    await this.#open();
    if (this.#history?.revisions.length) throw new Overtook();
    return made;
  }

  async #add(
    { about, crds }: Attempt<Deployed>,
    plan: Pick<Content, "objects" | "leftovers" | "origins">,
  ): Promise<void> {
    const history = this.#history;
    if (!history) return;
    const { who, link } = this.#settings;
    const dead = history.revisions.filter(({ state }) => state === "pending");
    this.#revision = await this.#unlessRefused(noHistory, async () => {
      for (const revision of dead) await history.mark(revision, "interrupted");
      return history.add({ ...about, who, link }, { ...plan, crds });
    });
  }

  async #end(state: State, changes?: Change[]): Promise<void> {
    const [history, revision] = [this.#history, this.#revision];
    if (!history || revision?.state !== "pending") return;
    await this.#unlessRefused("The history still shows this deploy as pending", () =>
      history.mark(revision, state, changes && resultOf(changes)),
    );
    if (changes) await this.#unlessRefused("Old revisions cannot be deleted", () => history.trim());
  }

  /** The history must not stand in the way of a deploy, which may be the one that mends the cluster. */
  async #unlessRefused<T>(consequence: string, work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!isRefusal(error) && !(error instanceof UnreadableHistory)) throw error;
      this.#cluster.context.log.warn(`${consequence}: ${error.message}`);
      return undefined;
    }
  }
}

const noHistory = "This deploy is not in the history, so status and rollback will not know it";

interface Past {
  /** The content of the newest revision. */
  last?: Content;
  origins: Origins;
  leftovers: Leftover[];
}

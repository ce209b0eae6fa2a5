// Runs the Terraform examples of both releases on one throwaway state for each example.
import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Context, Failure, gather, kindOfPath, type Problem, problemsOf } from "@slipway/core";
import type { Access } from "@slipway/kube";
import { withPortForwards } from "@slipway/steps";
import {
  applyAndPlan,
  copyExamples,
  type Example,
  type Installation,
  makeStateFolder,
  type PlannedChange,
  type Procedure,
  procedureFor,
  runExamples,
  type Tool,
  warnOfLeftoverStates,
} from "@slipway/terraform";
import type { Observation, Rule } from "./findings.ts";
import type { TerraformPart } from "./releases/project.ts";
import type { Release } from "./releases/release.ts";

/** A release's examples, with the provider that they run with. */
export interface Setup extends TerraformPart {
  release: Release;
  provider?: Installation;
}

export interface TerraformSettings {
  tool: Tool;
  access: Access;
  namespace: string;
  atOnce: number;
}

interface Run {
  example: string;
  changes: PlannedChange[];
  problems: Problem[];
}

const keyOf = (example: string, { address, path }: Pick<PlannedChange, "address" | "path">): string =>
  [example, address, path].join("\n");

export class Examples {
  readonly #context: Context;
  readonly #settings: TerraformSettings;
  readonly #copies = new Map<Release, Promise<(real: string) => string>>();
  /** By the example's name: its state, and the setup that has written it last. */
  readonly #states = new Map<string, { folder: string; example: Example; setup: Setup }>();
  /** The states as the base left them. */
  readonly #saved = new Map<string, string>();
  /** What the base's examples change in every run, with the base itself. */
  readonly #perpetual = new Set<string>();
  /** The resources that the new examples have changed or destroyed. */
  readonly #touched = new Set<string>();

  constructor(context: Context, settings: TerraformSettings) {
    this.#context = context;
    this.#settings = settings;
  }

  async applyBase(setup: Setup): Promise<Observation[]> {
    await warnOfLeftoverStates(this.#context);
    const runs = await this.#apply(setup, applyAndPlan);
    const problems = runs.flatMap((run) => run.problems.map((one) => setup.release.relabel(one)));
    if (problems.length > 0) throw new Failure(problems);
    for (const [name, { folder }] of this.#states) {
      const copy = await mkdtemp(join(this.#context.scratch, "state-"));
      if (kindOfPath(stateIn(folder))) await copyFile(stateIn(folder), stateIn(copy));
      this.#saved.set(name, copy);
    }
    for (const { example, changes } of runs) for (const change of changes) this.#perpetual.add(keyOf(example, change));
    const what = "The base changes this in every run already, so it is left out of the comparison.";
    return runs.flatMap(({ example, changes }) =>
      changes.map((change) => ({ ...observe("old-provider", example, change), what, isWarning: true })),
    );
  }

  /** Plans the base's examples on the base's state. `who` names the provider and the operator. */
  async requireEmptyPlan(setup: Setup, rule: Rule, who: string): Promise<Observation[]> {
    const kept = setup.examples.filter(({ name }) => !this.#touched.has(name));
    const runs = await this.#run(setup, kept, procedureFor("plan", false), ({ name }) => this.#saved.get(name) ?? "");
    const isNews = (example: string, change: PlannedChange): boolean =>
      !this.#perpetual.has(keyOf(example, change)) && !this.#touched.has(keyOf(example, { ...change, path: "" }));
    return runs.flatMap(({ example, changes, problems }) => [
      ...failuresOf(rule, example, problems, `The plan fails ${who}`),
      ...changes
        .filter((change) => isNews(example, change))
        .map((change) => ({
          ...observe(rule, example, change),
          what: `The plan ${who} is not empty: it would ${change.action} this.`,
        })),
    ]);
  }

  /** An example that is gone is destroyed first, because a renamed one makes the same objects. */
  async applyNew(setup: Setup | undefined): Promise<Observation[]> {
    const gone = [...this.#states.keys()].filter((name) => !setup?.examples.some((one) => one.name === name));
    for (const name of gone) this.#touched.add(name);
    const destroyed = await this.#destroy(gone);
    const runs = setup ? await this.#apply(setup, procedureFor("apply", false)) : [];
    for (const { example, changes } of runs)
      for (const change of changes) this.#touched.add(keyOf(example, { ...change, path: "" }));
    return [
      ...destroyed.flatMap(({ example, problems }) =>
        failuresOf("new-examples", example, problems, "The example is gone, but cannot be destroyed"),
      ),
      ...runs.flatMap(({ example, problems }) =>
        failuresOf("new-examples", example, problems, "The new example cannot be applied"),
      ),
    ];
  }

  async destroyAll(): Promise<Problem[]> {
    return (await this.#destroy([...this.#states.keys()])).flatMap(({ problems }) => problems);
  }

  /** For each state that still has resources. They may be outside the cluster, so the state outlasts the step. */
  describeKeptStates(): Problem[] {
    return [...this.#states]
      .filter(([, { folder }]) => kindOfPath(stateIn(folder)))
      .map(([name, { folder }]) => ({
        message: `${name} was not destroyed. Its state is kept in ${stateIn(folder)}.`,
        fix: "If it has resources outside the throwaway cluster, run terraform destroy with that file as its local state.",
      }));
  }

  async #apply(setup: Setup, procedure: Procedure): Promise<Run[]> {
    for (const example of setup.examples)
      if (!this.#states.has(example.name))
        this.#states.set(example.name, { folder: await makeStateFolder(this.#context, example.name), example, setup });
    return this.#run(setup, setup.examples, async (session, progress) => {
      const state = this.#states.get(session.example.name);
      try {
        await procedure(session, progress);
      } finally {
        if (state && progress.hasApplied) Object.assign(state, { example: session.example, setup });
      }
    });
  }

  async #destroy(names: string[]): Promise<Run[]> {
    const states = names.flatMap((name) => this.#states.get(name) ?? []);
    const runs: Run[] = [];
    for (const [setup, same] of Map.groupBy(
      states.filter(({ folder }) => kindOfPath(stateIn(folder))),
      (one) => one.setup,
    ))
      runs.push(
        ...(await this.#run(
          setup,
          same.map(({ example }) => example),
          procedureFor("destroy", false),
        )),
      );
    const failed = runs.filter(({ problems }) => problems.length > 0).map(({ example }) => example);
    const done = states.filter(({ example }) => !failed.includes(example.name));
    await gather(done.map(({ folder }) => rm(folder, { recursive: true, force: true })));
    for (const { example } of done) this.#states.delete(example.name);
    return runs;
  }

  async #run(
    { release, provider, variables, forwards, examples: all }: Setup,
    examples: Example[],
    procedure: Procedure,
    stateFolderOf = ({ name }: Example): string => this.#states.get(name)?.folder ?? "",
  ): Promise<Run[]> {
    const { context } = release;
    const { tool, access, namespace, atOnce } = this.#settings;
    // One copy for all runs, because a state may hold its paths, and an example may write files.
    const copy = this.#copies.get(release) ?? copyExamples(context, all, variables).then(({ pathOf }) => pathOf);
    this.#copies.set(release, copy);
    const shared = { pathOf: await copy, stateFolderOf };
    const job = { procedure, variables, atOnce, shared, installation: provider, address: provider?.address };
    const forwarding = forwards.length > 0 ? { access, forwards, namespace } : undefined;
    const runs = await withPortForwards(context, forwarding, { tool }, (forwarded) =>
      runExamples(context, examples, { ...job, tool: forwarded, readFreshSchema: () => Promise.resolve(undefined) }),
    ).then(
      (outcomes) =>
        outcomes.map(({ result, details, problems }) => ({ example: result.example, changes: details, problems })),
      (error: unknown) => examples.map(({ name }) => ({ example: name, changes: [], problems: problemsOf(error) })),
    );
    context.signal.throwIfAborted();
    return runs;
  }
}

const stateIn = (folder: string): string => join(folder, "terraform.tfstate");

const observe = (
  rule: Rule,
  example: string,
  { address, path, before, after }: PlannedChange,
): Omit<Observation, "what"> => ({
  rule,
  subject: `${address} in ${example}`,
  path,
  before,
  after,
});

const failuresOf = (rule: Rule, example: string, problems: Problem[], what: string): Observation[] =>
  problems.map(({ message, evidence }) => ({
    rule,
    subject: example,
    path: "",
    what: `${what}: ${message.replace(`${example}: `, "")}`,
    evidence,
  }));

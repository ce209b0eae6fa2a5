// One of the two releases of an upgrade test, and the steps that run on its files.
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import {
  checkAhead,
  type Context,
  Failure,
  kebabCase,
  PlannedFiles,
  prepare,
  type Problem,
  problemsOf,
  silence,
  UsageError,
} from "@slipway/core";
import { makeNestedContext, type OutputValues, withLabel } from "@slipway/pipeline";
import { singleSteps } from "@slipway/steps";
import type { BaseCommit } from "./base-commit.ts";
import { enterBase, settingsOfCheckout } from "./settings.ts";

type StepName = keyof typeof singleSteps;
type Settings = Record<string, string | boolean | undefined>;

export class Release {
  readonly context: Context;
  /** The folder of the base's files. */
  readonly #tree: string | undefined;

  private constructor(context: Context, tree?: string) {
    this.context = context;
    this.#tree = tree;
  }

  static async ofCheckout(context: Context): Promise<Release> {
    return new Release({ ...(await separate(context, "new")), sources: settingsOfCheckout(context) });
  }

  static async ofBase(context: Context, { commit }: BaseCommit): Promise<Release> {
    const base = await enterBase(await separate(context, "base"), commit);
    return new Release(base, base.tree);
  }

  get isBase(): boolean {
    return this.#tree !== undefined;
  }

  /** Throws if the step fails. */
  run<Name extends StepName>(
    name: Name,
    settings: Settings,
    signal = this.context.signal,
  ): Promise<OutputValues<Name>> {
    return this.explain(async () => {
      const step = (await singleSteps[name]()).default;
      const work = await prepare(step, await makeNestedContext({ ...this.context, signal }, renamed(settings)));
      const { summary, outputs, problems = [] } = await work();
      if (problems.length > 0) throw new Failure(problems);
      this.context.log.info(`${name}: ${summary}`);
      return outputs as OutputValues<Name>;
    });
  }

  /** Checks a step's inputs and tools, and changes nothing. */
  check(name: StepName, settings: Settings): Promise<void> {
    return this.explain(async () => {
      const context = await makeNestedContext({ ...this.context, log: silence }, renamed(settings));
      await checkAhead((await singleSteps[name]()).default, context, []);
    });
  }

  /** An error about the base's files says so, and names no temporary folder. */
  async explain<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (!this.isBase || !(error instanceof Failure || error instanceof UsageError)) throw error;
      throw new (error instanceof UsageError ? UsageError : Failure)(problemsOf(error).map((one) => this.relabel(one)));
    }
  }

  relabel(problem: Problem): Problem {
    const tree = this.#tree;
    if (!tree) return problem;
    const { message, fix, evidence, file, line } = problem;
    const short = (text: string): string => text.replaceAll(`${tree}/`, "").replaceAll(tree, ".");
    const place = file ? `, ${short(file)}${line ? `:${line}` : ""}` : "";
    return {
      message: `In the base${place}: ${short(message)}`,
      fix: fix && short(fix),
      evidence: evidence && short(evidence),
    };
  }
}

const renamed = (settings: Settings): Settings =>
  Object.fromEntries(Object.entries(settings).map(([key, value]) => [kebabCase(key), value]));

/** Later steps of the job must not take these builds for the job's own. */
async function separate(context: Context, label: string): Promise<Context> {
  const folder = await mkdtemp(join(context.scratch, `${label}-`));
  const log = withLabel(context.log, label);
  return { ...context, log, scratch: folder, runFolder: folder, jobFolder: folder, planned: new PlannedFiles() };
}

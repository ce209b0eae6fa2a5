import { copyFile, mkdir, mkdtemp, rm } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { type Context, kindOfPath, type Problem, problemsOf } from "@slipway/core";
import { type Backend, localStateOf, throwawayBackend } from "./backend.ts";
import type { Counts } from "./events.ts";
import type { Example } from "./examples.ts";
import { explain, type Explaining, problemOf } from "./explain.ts";
import type { Installation } from "./installation.ts";
import { lockOf } from "./lock-file.ts";
import type { Procedure, Progress } from "./modes.ts";
import { Session } from "./session.ts";
import type { Tool } from "./terraform.ts";
import type { Variables } from "./variables.ts";

export interface Job extends Pick<Explaining, "freshSchema"> {
  tool: Tool;
  procedure: Procedure;
  variables: Variables;
  /** The provider whose version is reported. */
  address?: string;
  installation?: Installation;
  /** An example that has none here gets throwaway state. */
  backends: ReadonlyMap<Example, Backend>;
  atOnce: number;
}

export interface ExampleResult extends Counts {
  example: string;
  status: "done" | "failed" | "cancelled" | "skipped";
  /** Of the provider that ran. */
  version?: string;
  /** A local file that holds state which must not be lost. */
  state?: string;
}

export interface Outcome extends Pick<Progress, "changes" | "outputs" | "errors" | "hasApplied"> {
  result: ExampleResult;
  problems: Problem[];
}

/** One example from `init` to its result. No method throws: a failure is part of the outcome. */
export class ExampleRun {
  readonly #context: Context;
  readonly #example: Example;
  readonly #job: Job;
  readonly #progress: Progress = {
    counts: { add: 0, change: 0, remove: 0 },
    changes: [],
    outputs: {},
    errors: [],
    hasApplied: false,
    isDestroyed: false,
  };
  #session: Session | undefined;
  #throwaway: string | undefined;
  #status: ExampleResult["status"] = "skipped";

  constructor(context: Context, example: Example, job: Job) {
    this.#context = context;
    this.#example = example;
    this.#job = job;
  }

  get version(): string | undefined {
    return lockOf(this.#session?.lockFile, this.#job.address ?? "")?.version;
  }

  get hasFailed(): boolean {
    return this.#progress.errors.length > 0;
  }

  install(cache: string): Promise<void> {
    return this.#attempt(async () => {
      const { tool, variables, backends, installation } = this.#job;
      const backend = backends.get(this.#example) ?? throwawayBackend((this.#throwaway = await this.#stateFolder()));
      const setup = { backend, variables, isThrowaway: this.#throwaway !== undefined };
      this.#session = await Session.open(this.#context, tool, this.#example, setup);
      await this.#session.install(installation, cache);
    });
  }

  perform(): Promise<void> {
    return this.#attempt(async () => {
      if (!this.#session) return;
      // Said now, as a runner that cancels may leave no time to say it later.
      if (this.#throwaway)
        this.#session.context.log.info(`Throwaway state: ${throwawayBackend(this.#throwaway).identity}`);
      await this.#job.procedure(this.#session, this.#progress);
      this.#status = "done";
    });
  }

  async #attempt(work: () => Promise<void>): Promise<void> {
    const { signal } = this.#context;
    if (this.hasFailed || signal.aborted) return;
    await work().catch((error: unknown) => this.#progress.errors.push(error));
    if (this.#progress.errors.length > 0) this.#status = this.#context.signal.aborted ? "cancelled" : "failed";
  }

  /** Outside scratch, so that it outlasts the step. */
  async #stateFolder(): Promise<string> {
    const parent = join(this.#context.jobFolder, "state");
    await mkdir(parent, { recursive: true, mode: 0o700 });
    return mkdtemp(join(parent, `${this.#example.name.replace(/\W+/g, "-").slice(-60)}-`));
  }

  async finish(): Promise<Outcome> {
    const { counts, changes, outputs, errors, hasApplied } = this.#progress;
    const example = this.#example.name;
    const problems = await this.#diagnose();
    let state: string | undefined;
    try {
      const kept = await this.#keepState();
      state = kept?.file;
      if (kept?.problem) problems.unshift(kept.problem);
      await this.#session?.close({ writeBack: hasApplied && !this.#throwaway });
    } catch (error) {
      const fix = `Terraform's files are left in ${this.#session?.directory ?? this.#context.jobFolder}.`;
      problems.push(...problemsOf(error).map((problem) => ({ ...problem, fix })));
    }
    const status = this.#status === "done" && problems.length > 0 ? "failed" : this.#status;
    const result = { example, status, ...counts, version: this.version, state };
    const labelled = problems.map((problem) => ({ ...problem, message: `${example}: ${problem.message}` }));
    return { result, changes, outputs, errors, hasApplied, problems: labelled };
  }

  /** After a cancel, what is sensitive cannot be asked any more, so no diagnostic is shown. */
  async #diagnose(): Promise<Problem[]> {
    const [session, { errors }] = [this.#session, this.#progress];
    if (this.#status === "cancelled") return [];
    if (!session) return errors.flatMap(problemsOf);
    if (errors.length > 0 && session.lockFile) await session.outputs().catch(() => undefined);

    // Once a kind and place: a `count` of thousands repeats its warnings as often.
    const warnings = new Map(session.warnings.map((one) => [JSON.stringify([one.summary, one.range]), one]));
    for (const diagnostic of warnings.values()) {
      const { message, file, line } = problemOf(diagnostic, this.#example.root.folder);
      const where = file ? `${relative(this.#context.directory, file)}:${line ?? 1}` : this.#example.name;
      this.#context.log.warn(`${where}: ${message}`, { file, line });
    }

    const explaining = { dialect: this.#job.tool.dialect, freshSchema: () => this.#job.freshSchema() };
    const problems = (await Promise.all(errors.map((error) => explain(session, error, explaining)))).flat();
    return [...new Map(problems.map((problem) => [JSON.stringify(problem), problem])).values()];
  }

  async #keepState(): Promise<{ file: string; problem?: Problem } | undefined> {
    const { hasApplied, isDestroyed } = this.#progress;
    const errored = this.#session && join(this.#session.directory, "errored.tfstate");
    if (errored && kindOfPath(errored)) {
      const file = join(await this.#stateFolder(), "errored.tfstate");
      await copyFile(errored, file);
      const message = `The backend did not take the new state. It is kept in ${file}.`;
      return {
        file,
        problem: { message, fix: "Save that file, and upload it with terraform state push before the next apply." },
      };
    }
    const backend = this.#job.backends.get(this.#example) ?? throwawayBackend(this.#throwaway ?? "");
    const file = localStateOf(backend);
    const isNeeded = file !== undefined && hasApplied && !isDestroyed && kindOfPath(file) !== undefined;
    if (!this.#throwaway) return isNeeded ? { file } : undefined;
    if (!isNeeded) {
      await rm(dirname(backend.identity), { recursive: true, force: true });
      return undefined;
    }
    const message = `What the test made was not destroyed. Its state is kept in ${file}.`;
    return {
      file,
      problem: { message, fix: "Save that file, and run terraform destroy with it as the example's local state." },
    };
  }
}

import { cp, mkdir, mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { type Context, type Environment, Failure, kindOfPath } from "@slipway/core";
import gte from "semver/functions/gte.js";
import * as z from "zod";
import type { Backend } from "./backend.ts";
import type { Diagnostic } from "./events.ts";
import type { Example } from "./examples.ts";
import { environmentFor, filesFor, type Installation, requireInstalled } from "./installation.ts";
import { lockFileName, lockOf, readLockFile } from "./lock-file.ts";
import { pinned, readModule } from "./modules.ts";
import { Overlay } from "./overlay.ts";
import { changesIn } from "./plan-changes.ts";
import { sensitiveIn } from "./sensitive.ts";
import type { Source } from "./syntax.ts";
import { type Streamed, Terraform, type Tool } from "./terraform.ts";
import { formatVariables, sensitiveVariables, type Variables } from "./variables.ts";

export interface Setup {
  backend: Backend;
  isThrowaway: boolean;
  variables: Variables;
}

/** Override files are merged in the order of their names, and `~` comes last in ASCII. */
const backendOverride = "~slipway_override.tf.json";

const manifestSchema = z.object({ Modules: z.array(z.object({ Dir: z.string() })) });
const initialisedSchema = z.object({ backend: z.object({ config: z.object({ path: z.string().nullish() }) }) });
const stateSchema = z.looseObject({
  values: z
    .looseObject({
      outputs: z.record(z.string(), z.object({ sensitive: z.boolean(), value: z.unknown().optional() })).optional(),
    })
    .optional(),
});

/** One example, set up to run: its overlay, its data folder and its state. */
export class Session {
  readonly example: Example;
  readonly context: Context;
  /** The lock file as `init` left it. */
  lockFile: Source | undefined;
  installation: Installation | undefined;
  readonly #tool: Tool;
  readonly #setup: Setup;
  readonly #overlay: Overlay;
  /** In scratch: plans hold sensitive values in clear, and the data folder the backend's credentials. */
  readonly #private: string;
  readonly #runs: Terraform[] = [];

  private constructor(context: Context, tool: Tool, example: Example, setup: Setup, overlay: Overlay, folder: string) {
    const label = (text: string): string => text.replace(/^/gm, () => `[${example.name}] `);
    this.context = {
      ...context,
      log: {
        ...context.log,
        info: (text) => {
          context.log.info(label(text));
        },
      },
    };
    this.example = example;
    this.#tool = tool;
    this.#setup = setup;
    this.#overlay = overlay;
    this.#private = folder;
  }

  static async open(context: Context, tool: Tool, example: Example, setup: Setup): Promise<Session> {
    for (const value of await sensitiveVariables(example, setup.variables, { ...context.env, ...tool.env }))
      context.conceal(value);
    const folder = await realpath(await mkdtemp(join(context.scratch, "example-")));
    await writeFile(join(folder, "variables.tfvars"), formatVariables(example.root, setup.variables));
    await writeFile(join(folder, "config.tfbackend"), setup.backend.config);
    return new Session(
      context,
      tool,
      example,
      setup,
      await Overlay.reserve(context.jobFolder, example.root.folder),
      folder,
    );
  }

  /** Where Terraform runs. */
  get directory(): string {
    return this.#overlay.pathOf(this.example.root.folder);
  }

  get terraform(): Terraform {
    const latest = this.#runs.at(-1);
    if (!latest) throw new Error("The session has no provider installed");
    return latest;
  }

  get warnings(): Diagnostic[] {
    return this.#runs.flatMap(({ warnings }) => warnings);
  }

  get #data(): string {
    return join(this.#private, "data");
  }

  get #planFile(): string {
    return join(this.#private, "plan");
  }

  get #varFiles(): string[] {
    return [...this.#setup.variables.files, join(this.#private, "variables.tfvars")].map((file) => `-var-file=${file}`);
  }

  /** OpenTofu reads variables in every command, for module sources, backends and state encryption. */
  get #earlyVarFiles(): string[] {
    return this.#tool.dialect === "tofu" && gte(this.#tool.version, "1.8.0") ? this.#varFiles : [];
  }

  /**
   * A `shared` plugin cache holds only what was installed for the same `installation`, and nothing else may use it
   * meanwhile. A second call keeps the state and changes the provider.
   */
  async install(installation: Installation | undefined, shared?: string): Promise<void> {
    const cache = shared ?? this.#private;
    const { backend } = this.#setup;
    this.installation = installation;
    await this.#lay(installation);
    await rm(this.#data, { recursive: true, force: true });
    // Without a lock file's hashes, Terraform would download again what it has just verified for another example.
    const trustsCache = shared !== undefined && !kindOfPath(join(this.example.root.folder, lockFileName));
    const env = {
      ...this.#environment(cache),
      ...(trustsCache && { TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE: "true" }),
      ...(await environmentFor(this.context, this.#tool, installation)),
    };
    await mkdir(join(cache, "plugins"), { recursive: true });
    this.#runs.push(new Terraform(this.context, this.#tool, this.directory, env));

    if (installation?.isForced && this.example.isPartial) await this.#pinRemoteModules(installation);
    await this.terraform.plain(
      ["init"],
      ...this.#earlyVarFiles,
      ...(backend.config ? [`-backend-config=${join(this.#private, "config.tfbackend")}`] : []),
    );
    this.lockFile = await readLockFile(this.directory);
    const lock = installation && lockOf(this.lockFile, installation.address);
    if (lock) requireInstalled(lock, installation);
    if (lock && installation.build)
      this.context.log.info(`Running the fresh build of ${installation.version} (${installation.build.h1})`);
    if (backend.local) await this.#requireStateAt(backend.local.path);
  }

  async #lay(installation: Installation | undefined): Promise<void> {
    const { root, modules } = this.example;
    const { local } = this.#setup.backend;
    const files = await filesFor(this.example, installation);
    // With these in sight, `init` would offer to move their state into the backend.
    const hidden = local ? ["terraform.tfstate", "terraform.tfstate.backup", "terraform.tfstate.d"] : [];
    for (const name of [".terraform", "errored.tfstate", ...hidden]) files.set(join(root.folder, name), undefined);
    if (local) {
      const backend = { local: { path: local.path, workspace_dir: local.workspaces } };
      files.set(join(root.folder, backendOverride), JSON.stringify({ terraform: { backend } }));
    }
    await this.#overlay.build(
      modules.map(({ folder }) => folder),
      files,
    );
  }

  #environment(cache: string): Environment {
    const { backend, isThrowaway } = this.#setup;
    // They could name a real state or backend.
    const extraArguments = Object.keys({ ...this.context.env, ...this.#tool.env }).filter(
      (name) => isThrowaway && name.startsWith("TF_CLI_ARGS"),
    );
    return {
      ...Object.fromEntries(extraArguments.map((name) => [name, undefined])),
      TF_DATA_DIR: this.#data,
      TF_PLUGIN_CACHE_DIR: join(cache, "plugins"),
      TF_WORKSPACE: this.#selectsAtInit ? backend.workspace : undefined,
    };
  }

  /** HCP Terraform has no default workspace to start from. */
  get #selectsAtInit(): boolean {
    const { type, workspace } = this.#setup.backend;
    return workspace !== "default" && /^(cloud|remote)$/.test(type);
  }

  async #pinRemoteModules({ address, version }: Installation): Promise<void> {
    await this.terraform.plain(["get"], ...this.#earlyVarFiles);
    const manifest = join(this.#data, "modules/modules.json");
    if (!kindOfPath(manifest)) return;
    for (const { Dir } of manifestSchema.parse(JSON.parse(await readFile(manifest, "utf8"))).Modules) {
      const folder = resolve(this.directory, Dir);
      const [first = "", second = ""] = relative(this.#data, folder).split(/[/\\]/);
      if (first !== "modules") continue;
      // A module at an absolute path is not downloaded but linked, and its files are the user's.
      const download = join(this.#data, first, second);
      const target = await realpath(download);
      if (target !== download) {
        await rm(download);
        await cp(target, download, { recursive: true, dereference: true });
      }
      for (const [file, text] of pinned([await readModule(folder, this.#tool.dialect)], address, version)) {
        await rm(file);
        await writeFile(file, text);
      }
    }
  }

  async #requireStateAt(path: string): Promise<void> {
    const record = initialisedSchema.safeParse(
      JSON.parse(await readFile(join(this.#data, "terraform.tfstate"), "utf8")),
    );
    if (record.data?.backend.config.path !== path)
      throw new Failure(`An override file or TF_CLI_ARGS moved the state away from ${path}, so nothing was run.`);
  }

  async selectWorkspace({ create }: { create: boolean }): Promise<void> {
    const { workspace } = this.#setup.backend;
    if (workspace === "default" || this.#selectsAtInit) return;
    await this.terraform.plain(
      ["workspace", "select"],
      ...(create ? ["-or-create"] : []),
      ...this.#earlyVarFiles,
      workspace,
    );
  }

  /** Saves a plan, and conceals what is sensitive in it. */
  async plan(...flags: string[]): Promise<Streamed & { changes: string[] }> {
    const planned = await this.terraform.streamed("plan", `-out=${this.#planFile}`, ...this.#varFiles, ...flags);
    return { ...planned, changes: changesIn(await this.#show(z.unknown(), this.#planFile)) };
  }

  /** The saved plan as people read it. */
  describePlan(): Promise<string> {
    return this.terraform.ask("show", "-no-color", ...this.#earlyVarFiles, this.#planFile);
  }

  async applyPlan(): Promise<void> {
    // A plan does not store ephemeral variables, and OpenTofu checks the others against it. Older versions refuse any.
    const again = gte(this.#tool.version, "1.10.0") ? this.#varFiles : this.#earlyVarFiles;
    await this.terraform.streamed("apply", ...again, this.#planFile);
  }

  async destroy(): Promise<void> {
    await this.terraform.streamed("apply", "-destroy", "-auto-approve", ...this.#varFiles);
  }

  /** Conceals what is sensitive in the state, and returns the other outputs. */
  async outputs(): Promise<Record<string, unknown>> {
    const outputs = Object.entries((await this.#show(stateSchema)).values?.outputs ?? {});
    return Object.fromEntries(outputs.flatMap(([name, { sensitive, value }]) => (sensitive ? [] : [[name, value]])));
  }

  async #show<T>(schema: z.ZodType<T>, ...args: string[]): Promise<T> {
    const shown = await this.terraform.json(schema, "show", "-json", ...this.#earlyVarFiles, ...args);
    for (const value of new Set(sensitiveIn(shown))) this.context.conceal(value);
    return shown;
  }

  async close({ writeBack = false } = {}): Promise<void> {
    if (writeBack) await this.#overlay.writeBack();
    await this.#overlay.remove();
  }
}

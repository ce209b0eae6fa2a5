// Where an example's state lives.
import { join, resolve } from "node:path";
import {
  type Context,
  gather,
  isWithin,
  kindOfPath,
  listed,
  type Problem,
  readText,
  resolvePath,
  UsageError,
} from "@slipway/core";
import type { Example } from "./examples.ts";
import { find, textOf } from "./modules.ts";
import { readSource } from "./source.ts";
import { type Entry, hclString, type Source } from "./syntax.ts";

export interface BackendSetting {
  /** As HCL. */
  text: string;
  literal?: string;
}

export type BackendSettings = Record<string, BackendSetting>;

export interface Backend {
  /** `local` for an example that declares none. */
  type: string;
  isDeclared: boolean;
  /** The lines of backend-config, for `init`. Empty for an example that declares no backend. */
  config: string;
  /** The file of the default workspace, and the folder of the others. */
  local?: { path: string; workspaces: string };
  workspace: string;
  /** Equal for two examples that would share one state. */
  identity: string;
}

export interface BackendChoice {
  /** The lines of `backend-config`. */
  config: string[];
  workspace: string | undefined;
  /** Local state is accepted even on a CI runner. */
  allowsLocalState: boolean;
}

/** Refuses backends that would lose state, or mix the states of two examples. */
export async function resolveBackends(
  context: Context,
  examples: Example[],
  { config, workspace, allowsLocalState }: BackendChoice,
): Promise<Map<Example, Backend>> {
  const settings = await readBackendConfig(context, config);
  const backends = await gather(
    examples.map(async (example): Promise<[Example, Backend]> => [
      example,
      await resolveBackend(example, settings, workspace),
    ]),
  );
  const problems = [
    ...sharedStateProblems(backends),
    ...(allowsLocalState ? [] : localStateOnRunnerProblems(context, backends)),
  ];
  if (config.length > 0 && !backends.some(([, { isDeclared }]) => isDeclared))
    problems.push({
      message: "`backend-config` is set, but no example has a backend block.",
      fix: 'Add a backend block, such as backend "s3" {}.',
    });
  if (problems.length > 0) throw new UsageError(problems);
  return new Map(backends);
}

const settingsOf = (source: Source, entries: Entry[]): BackendSettings =>
  Object.fromEntries(entries.map((entry) => [entry.name, { text: textOf({ source, entry }), literal: entry.literal }]));

/** Each line is what `-backend-config` takes: `KEY=VALUE`, or a file. Later ones win. */
async function readBackendConfig(context: Context, lines: string[]): Promise<BackendSettings> {
  const settings: BackendSettings = {};
  for (const [index, line] of lines.entries()) {
    const [, key, value = ""] = /^([\w-]+)\s*=\s*(.*)$/.exec(line) ?? [];
    const file = resolvePath(context.directory, line);
    if (key) {
      const literal = value.replace(/^"(.*)"$/, "$1");
      settings[key] = /^[[{]/.test(value) ? { text: value } : { text: hclString(literal), literal };
    } else if (kindOfPath(file) === "file") {
      const source = await readSource(file);
      if (source.syntaxErrorLine)
        throw new UsageError({
          message: "This file from `backend-config` cannot be parsed.",
          file,
          line: source.syntaxErrorLine,
        });
      Object.assign(settings, settingsOf(source, source.entries));
    } else throw new UsageError(`Entry ${index + 1} of \`backend-config\` is neither KEY=VALUE nor a file.`);
  }
  for (const [key, { literal }] of Object.entries(settings))
    if (/password|secret|token|_key$|conn_str|credentials/.test(key)) context.conceal(literal);
  return settings;
}

async function resolveBackend(
  { name, root }: Example,
  given: BackendSettings,
  workspace: string | undefined,
): Promise<Backend> {
  const declared = root.sources
    .flatMap((source) =>
      [["backend", "*"], ["cloud"]].flatMap((path) => find({ ...root, sources: [source] }, "terraform", ...path)),
    )
    .at(-1);
  const type = declared?.entry.name ?? "local";
  const fill = (text: string): string => text.replaceAll("{example}", () => name);
  const added = Object.entries(declared && type !== "cloud" ? given : {}).map(
    ([key, { text, literal }]) => [key, { text: fill(text), literal: literal && fill(literal) }] as const,
  );
  const settings = {
    ...(declared && settingsOf(declared.source, declared.entry.children)),
    ...Object.fromEntries(added),
  };

  // What `terraform workspace select` left in the folder.
  const selection = join(root.folder, ".terraform/environment");
  const chosen = workspace || (kindOfPath(selection) && (await readText(selection)).trim()) || "default";
  if (type !== "local") {
    const values = Object.entries(settings).map(([key, { text, literal }]) => `${key}=${literal ?? text}`);
    const config = added.map(([key, { text }]) => `${key} = ${text}\n`).join("");
    return {
      type,
      isDeclared: declared !== undefined,
      config,
      workspace: chosen,
      identity: JSON.stringify([type, chosen, values.sort()]),
    };
  }
  const pathAt = (key: string, usual: string): string => {
    const setting = settings[key];
    if (setting && setting.literal === undefined)
      throw new UsageError({
        message: `The local backend's ${key} is not a plain string.`,
        fix: "Set it in `backend-config`.",
        file: declared?.source.file,
        line: declared?.entry.line,
      });
    return resolve(root.folder, setting?.literal ?? usual);
  };
  const local = {
    path: pathAt("path", "terraform.tfstate"),
    workspaces: pathAt("workspace_dir", "terraform.tfstate.d"),
  };
  return {
    type,
    isDeclared: declared !== undefined,
    config: declared ? `path = ${hclString(local.path)}\nworkspace_dir = ${hclString(local.workspaces)}\n` : "",
    local,
    workspace: chosen,
    identity: localStateOf({ local, workspace: chosen }) ?? "",
  };
}

export function throwawayBackend(folder: string): Backend {
  const local = { path: join(folder, "terraform.tfstate"), workspaces: join(folder, "workspaces") };
  return { type: "local", isDeclared: false, config: "", local, workspace: "default", identity: local.path };
}

/** HCP Terraform has no default workspace to start from. */
export function selectsAtInit({ type, workspace }: Backend): boolean {
  return workspace !== "default" && /^(cloud|remote)$/.test(type);
}

export function localStateOf({ local, workspace }: Pick<Backend, "local" | "workspace">): string | undefined {
  return local && (workspace === "default" ? local.path : join(local.workspaces, workspace, "terraform.tfstate"));
}

/** Examples that share a state would destroy each other's resources. */
function sharedStateProblems(backends: [Example, Backend][]): Problem[] {
  return [...Map.groupBy(backends, ([, { identity }]) => identity).values()]
    .filter((same) => same.length > 1)
    .map((same) => ({
      message: `${listed(same.map(([{ name }]) => name))} would share one state.`,
      fix: "Give each example its own state, for example with key={example}.tfstate in `backend-config`.",
    }));
}

function localStateOnRunnerProblems({ env, directory }: Context, backends: [Example, Backend][]): Problem[] {
  const isRunner = [env.CI, env.GITHUB_ACTIONS].some((value) => value && !/^(false|0)$/i.test(value));
  const isInCheckout = ([{ root }, backend]: [Example, Backend]): boolean => {
    const state = localStateOf(backend);
    const holders = [root.folder, directory, env.GITHUB_WORKSPACE ?? directory];
    return state !== undefined && holders.some((folder) => isWithin(folder, state));
  };
  const affected = isRunner ? backends.filter(isInCheckout).map(([{ name }]) => name) : [];
  if (affected.length === 0) return [];
  return [
    {
      message: `The state of ${listed(affected)} would be a local file, which is lost with this runner.`,
      fix: "Add a backend, set `mode` to test, or set `allow-local-state` to accept the loss.",
    },
  ];
}

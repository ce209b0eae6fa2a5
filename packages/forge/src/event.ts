import { type Environment, mebibyte, parseJson, readText } from "@slipway/core";
import * as z from "zod";

const side = z
  .object({
    sha: z.string().optional(),
    ref: z.string().optional(),
    repo: z.object({ full_name: z.string().optional() }).nullish(),
  })
  .optional();
const label = z.object({ name: z.string() });

const eventSchema = z.object({
  before: z.string().nullish(),
  pull_request: z
    .object({
      number: z.number().optional(),
      base: side,
      head: side,
      user: z.object({ login: z.string().optional() }).nullish(),
      labels: z.array(label).nullish(),
    })
    .nullish(),
  number: z.number().nullish(),
  action: z.string().nullish(),
  // Other events have other things under these names.
  label: label.nullish().catch(undefined),
  changes: z
    .object({ added_labels: z.array(label).nullish() })
    .nullish()
    .catch(undefined),
});

export type WorkflowEvent = z.infer<typeof eventSchema>;

/** What started the workflow; empty in a terminal. */
export async function readEvent({ GITHUB_EVENT_PATH: file }: Environment): Promise<WorkflowEvent> {
  return file ? parseJson(await readText(file, 32 * mebibyte), eventSchema, file) : {};
}

/** The labels whose addition started the run. `undefined` if something else started it, or if the event does not say. */
export function addedLabelsOf({ action, label, changes }: WorkflowEvent): string[] | undefined {
  // GitHub and Forgejo name one label, and Gitea a list.
  if (action !== "labeled" && action !== "label_updated") return undefined;
  return (label ? [label] : changes?.added_labels)?.map(({ name }) => name);
}

/** Why this pull request's jobs get no secrets, if they get none. A fork that was deleted has no repository. */
export function outsiderOf(
  { pull_request: pull }: WorkflowEvent,
  env: Environment,
): "a fork" | "Dependabot" | undefined {
  if (!pull) return undefined;
  if (pull.head?.repo?.full_name !== (pull.base?.repo?.full_name ?? env.GITHUB_REPOSITORY)) return "a fork";
  return [pull.user?.login, env.GITHUB_ACTOR].includes("dependabot[bot]") ? "Dependabot" : undefined;
}

/** The code of such a run has not been merged. */
export const isUnmergedRun = (env: Environment): boolean =>
  /^(pull_request|merge_group)/.test(env.GITHUB_EVENT_NAME ?? "");

/** Also true on Forgejo, which began as Gitea. */
export const isGiteaRunner = (env: Environment): boolean => Boolean(env.GITEA_ACTIONS ?? env.FORGEJO_ACTIONS);

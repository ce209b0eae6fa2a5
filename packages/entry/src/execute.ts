import { setMaxListeners } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  ambientSecrets,
  causeOf,
  isInputVariable,
  type Context,
  inert,
  kebabCase,
  type Log,
  type Place,
  prepare,
  type Problem,
  problemsOf,
  resolveInput,
  type Result,
  Secrets,
  type Source,
  type Step,
  UsageError,
} from "@slipway/core";
import { config, vocabulary, workingDirectory } from "@slipway/pipeline";
import { jobFolderFor, keepRecord, type StepRecord } from "./job-folder.ts";
import { type Given, readVariables } from "./variables.ts";

/** What differs between the Actions runner and a terminal. */
export interface Host {
  /** `with:` or the flags. */
  given: Given;
  log: Log;
  mask?: (secret: string) => void;
}

export const exitCodes = { done: 0, failed: 1, refused: 2 };

/** Runs one step from its raw settings to its record, which holds no secret. Never throws. */
export async function execute(name: string, step: Step, host: Host): Promise<StepRecord> {
  const started = performance.now();
  const env = { ...process.env };
  // Libraries start programs too, such as credential helpers, and hand them the whole environment.
  for (const variable of Object.keys(env).filter(isInputVariable)) Reflect.deleteProperty(process.env, variable);
  const variables = readVariables(env);
  const sources = [host.given.source, variables.source];
  const secrets = new Secrets(host.mask);
  for (const secret of [...secretsIn(sources), ...ambientSecrets(env)]) secrets.add(secret);
  const log = guard(host.log, secrets);
  const signal = cancellation(log);

  let place = placeAt(process.cwd());
  let scratch: string | undefined;
  let result: Result;
  let status: StepRecord["status"];
  const mistakes = [...host.given.mistakes, ...variables.mistakes];
  try {
    place = placeAt((await resolveInput("working-directory", workingDirectory, sources, place)) ?? place.directory);
    const file = await readSettingsFile(sources, place);
    mistakes.push(...file.mistakes);
    scratch = await mkdtemp(join(env.RUNNER_TEMP || tmpdir(), "slipway-"));
    const context: Context = {
      ...place,
      log,
      signal,
      scratch,
      conceal: (secret = "") => {
        secrets.add(secret);
      },
    };
    const work = await prepare(step, [...sources, file.source], context);
    if (mistakes.length > 0) throw new UsageError([]);
    result = await work();
    status = result.problems?.length ? "failed" : "done";
  } catch (error) {
    status = error instanceof UsageError || mistakes.length > 0 ? "refused" : "failed";
    const problems = signal.aborted ? [{ message: "The step was cancelled." }] : [...mistakes, ...problemsOf(error)];
    result = {
      summary: status === "refused" ? "Bad input; nothing was changed" : firstLine(problems),
      outputs: {},
      problems,
    };
  }

  const outputs = Object.fromEntries(Object.entries(result.outputs).map(([key, value]) => [kebabCase(key), value]));
  const seconds = Math.round(performance.now() - started) / 1000;
  const record: StepRecord = { step: name, status, seconds, ...secrets.redactData({ ...result, outputs }) };
  const tidying = [keepRecord(place.jobFolder, record, env), scratch && rm(scratch, { recursive: true, force: true })];
  for (const outcome of await Promise.allSettled(tidying.filter((one) => one instanceof Promise))) {
    if (outcome.status === "rejected") log.warn(`Slipway could not tidy up: ${causeOf(outcome.reason)}`);
  }
  return record;
}

function placeAt(directory: string): Place {
  return { directory, env: process.env, jobFolder: jobFolderFor(directory, process.env) };
}

function firstLine([problem]: Problem[]): string {
  return problem?.message.split("\n")[0] ?? "";
}

async function readSettingsFile(sources: Source[], place: Place): Promise<Given> {
  try {
    const file = await resolveInput("config", config, sources, place);
    if (file === undefined) return { source: new Map(), mistakes: [] };
    return await (await import("./config-file.ts")).readConfigFile(file);
  } catch (error) {
    return { source: new Map(), mistakes: problemsOf(error) };
  }
}

/** Of a kubeconfig or an .s3cfg only the credentials are secret; the code that parses it conceals those. */
function secretsIn(sources: Source[]): string[] {
  return sources.flatMap((source) =>
    [...source].flatMap(([name, { text }]) => {
      const input = vocabulary.get(name);
      if (input?.secret !== "value") return [];
      return input.shape === "pairs" ? text.split("\n").map((line) => line.slice(line.indexOf("=") + 1)) : [text];
    }),
  );
}

function guard(log: Log, secrets: Secrets): Log {
  // Twice, as removing colour codes can join the parts of a secret, and `inert` can split one.
  const safe = (text: string): string => secrets.redact(inert(secrets.redact(text)));
  return {
    info: (text) => {
      log.info(safe(text));
    },
    warn: (text, at) => {
      log.warn(safe(text), at);
    },
  };
}

/** Later signals change nothing: the runner follows SIGINT with SIGTERM while Terraform may still be saving state. */
function cancellation(log: Log): AbortSignal {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(name, () => {
      log.info("Cancelling…");
      controller.abort();
    });
  }
  return controller.signal;
}

import { setMaxListeners } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  ambientSecrets,
  causeOf,
  isInputVariable,
  inert,
  type Log,
  type Place,
  prepare,
  problemsOf,
  resolveInput,
  Secrets,
  type Source,
  type Step,
  UsageError,
} from "@slipway/core";
import {
  config,
  jobFolderFor,
  keepRecord,
  recordOf,
  type StepRecord,
  vocabulary,
  workingDirectory,
} from "@slipway/pipeline";
import { type Given, readVariables } from "./variables.ts";

/** What differs between the Actions runner and a terminal. */
export interface Host {
  /** `with:` or the flags. */
  given: Given;
  log: Log;
  mask?: (secret: string) => void;
}

export const exitCodes = { done: 0, skipped: 0, failed: 1, refused: 2 };

/** Runs one step from its raw settings to its record, which holds no secret. Never throws. */
export async function execute(name: string, step: Step, host: Host): Promise<StepRecord> {
  const env = { ...process.env };
  // Libraries start programs too, such as credential helpers, and hand them the whole environment.
  for (const variable of Object.keys(env).filter(isInputVariable)) Reflect.deleteProperty(process.env, variable);
  const variables = readVariables(env);
  const sources = [host.given.source, variables.source];
  const secrets = new Secrets(host.mask);
  for (const secret of [...secretsIn(sources), ...ambientSecrets(env)]) secrets.add(secret);
  const log = guard(host.log, secrets);
  const services = {
    log,
    signal: cancellation(log),
    conceal: (secret = "") => {
      secrets.add(secret);
    },
    redact: <T>(data: T) => secrets.redactData(data),
  };

  let place = placeAt(process.cwd());
  let scratch: string | undefined;
  const record = await recordOf(services, { step: name, id: env.GITHUB_ACTION }, async () => {
    const mistakes = [...host.given.mistakes, ...variables.mistakes];
    const withMistakes = (error: unknown): never => {
      throw mistakes.length > 0 ? new UsageError([...mistakes, ...problemsOf(error)]) : error;
    };
    place = placeAt(
      (await resolveInput("working-directory", workingDirectory, sources, place).catch(withMistakes)) ??
        place.directory,
    );
    const file = await readSettingsFile(sources, place);
    mistakes.push(...file.mistakes);
    scratch = await mkdtemp(join(env.RUNNER_TEMP || tmpdir(), "slipway-"));
    const work = await prepare(step, { ...place, ...services, scratch, sources: [...sources, file.source] }).catch(
      withMistakes,
    );
    if (mistakes.length > 0) throw new UsageError(mistakes);
    return work();
  });

  const tidying = [
    keepRecord(place.jobFolder, record),
    ...(scratch ? [rm(scratch, { recursive: true, force: true })] : []),
  ];
  for (const outcome of await Promise.allSettled(tidying)) {
    if (outcome.status === "rejected") log.warn(`Slipway could not tidy up: ${causeOf(outcome.reason)}`);
  }
  return record;
}

function placeAt(directory: string): Place {
  return { directory, env: process.env, jobFolder: jobFolderFor(directory, process.env) };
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
    status: (text) => log.status?.(safe(text)),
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

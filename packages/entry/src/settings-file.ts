// Chooses the file that a step's settings come from.
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import {
  lookUp,
  findNearest,
  type Place,
  problemsOf,
  quoted,
  resolveInput,
  type Source,
  UsageError,
} from "@slipway/core";
import { config, environment } from "@slipway/steps/inputs";
import type { Given } from "./variables.ts";

const usualNames = ["slipway.yaml", "slipway.yml"];
const ownFile = /^slipway\.(.+)\.ya?ml$/i;

/** Says which file an environment got. */
export interface Note {
  text: string;
  isWarning?: boolean;
}

export async function readSettingsFile(sources: Source[], place: Place): Promise<Given & { note?: Note }> {
  try {
    const named = await resolveInput("config", config, sources, place);
    if (named !== undefined) return await read(named);

    const names = (await readdir(place.directory)).sort();
    const usualName = usualNames.find((name) => names.includes(name));
    const readUsual = (): Promise<Given> => read(usualName && join(place.directory, usualName));
    // Without one on the command line, slipway.yaml may name the environment itself.
    const usual = lookUp("environment", sources) ? undefined : await readUsual();
    const wanted = await resolveInput(
      "environment",
      environment,
      [...sources, ...(usual ? [usual.source] : [])],
      place,
    );
    const own = wanted && fileOfEnvironment(wanted, names);
    const says = (file: string): string => `The settings for ${wanted ?? ""} are in ${file}`;
    if (own) {
      const { source, mistakes } = await read(join(place.directory, own));
      return { source: new Map(source).set("environment", { text: wanted }), mistakes, note: { text: says(own) } };
    }
    // Where other environments have files of their own, slipway.yaml is production's.
    const isWarning = !/^prod(uction)?$/i.test(wanted ?? "") && names.some((name) => ownFile.test(name));
    const others = `, like those for production. It has no file of its own, such as ${names.find((name) => ownFile.test(name)) ?? ""}`;
    return {
      ...(usual ?? (await readUsual())),
      note: wanted && usualName ? { text: says(usualName) + (isWarning ? others : ""), isWarning } : undefined,
    };
  } catch (error) {
    return { source: new Map(), mistakes: problemsOf(error) };
  }
}

export async function readSettingsOf(environment: string, place: Place): Promise<Source> {
  const { source, mistakes } = await readSettingsFile([new Map([["environment", { text: environment }]])], place);
  const relabel = (message: string): string => message.replace(/^`environment`/, "`promote-from`");
  if (mistakes.length > 0) throw new UsageError(mistakes.map((one) => ({ ...one, message: relabel(one.message) })));
  return source;
}

async function read(file: string | undefined): Promise<Given> {
  return file ? (await import("./config-file.ts")).readConfigFile(file) : { source: new Map(), mistakes: [] };
}

/** In any letter case, as forges read an environment's name. A misspelt one must not get production's settings. */
export function fileOfEnvironment(wanted: string, names: string[]): string | undefined {
  const files = names.flatMap((name) => {
    const [, environment] = ownFile.exec(name) ?? [];
    return environment ? [{ name, environment }] : [];
  });
  const found =
    files.find(({ environment }) => environment === wanted) ??
    files.find(({ environment }) => environment.toLowerCase() === wanted.toLowerCase());
  if (found) return found.name;
  // Names such as qa, staging2 and prod-us are near others on purpose.
  const isWord = (name: string): boolean => /^[a-z]{5,}$/i.test(name);
  const meant = isWord(wanted) ? findNearest(wanted, files.map((one) => one.environment).filter(isWord)) : undefined;
  if (meant === undefined) return undefined;
  throw new UsageError({
    message: `\`environment\`: There is no settings file for ${quoted(wanted)}, but there is one for ${quoted(meant)}.`,
    fix: `Did you mean ${meant}? If not, set \`config\` to the file that ${wanted} should use.`,
  });
}

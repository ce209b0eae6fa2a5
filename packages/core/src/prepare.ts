import { gather, type Problem, problemsOf, UsageError } from "./errors.ts";
import { type Input, isContent, type Place } from "./input.ts";
import type { Context, Inputs, Result, Step, Values } from "./step.ts";
import { kebabCase } from "./wording.ts";

/** A value as a user gave it. */
export interface Setting {
  text: string;
  file?: string;
  line?: number;
}

/** One place that settings come from, keyed by kebab-case name. */
export type Source = ReadonlyMap<string, Setting>;

/** The first source with a value wins. An empty value means unset, because a workflow passes on an empty text for an input that it was not given. */
export function lookUp(name: string, sources: Source[]): Setting | undefined {
  return sources.map((source) => source.get(name)).find((setting) => setting?.text.trim());
}

export function isSecret(input: Input<unknown>, text: string): boolean {
  return input.secret === "value" || (input.secret === "content" && isContent(text.trim()));
}

export function variableOf(name: string): string {
  return `SLIPWAY_${name.toUpperCase().replaceAll("-", "_")}`;
}

export async function resolveInput<T>(
  name: string,
  input: Input<T>,
  sources: Source[],
  place: Place,
): Promise<T | undefined> {
  const setting = lookUp(name, sources);
  const text = setting?.text ?? (typeof input.default === "object" ? input.default.find?.(place) : input.default);
  if (text === undefined) {
    if (input.optional) return undefined;
    throw new UsageError(describeMissing(name, input));
  }
  try {
    // Spaces can be part of a password. The line break that `echo` and editors add is not.
    return await input.parse(input.secret === "value" ? text.replace(/[\r\n]+$/, "") : text.trim(), place);
  } catch (error) {
    if (input.lenient) return undefined;
    const where = { file: setting?.file, line: setting?.line };
    const label = `\`${name}\`${setting ? "" : " (its default)"}`;
    throw new UsageError(
      problemsOf(error).map((one) => ({ ...(one.file ? {} : where), ...one, message: `${label}: ${one.message}` })),
    );
  }
}

/** For code that reads inputs outside of a step's declaration. Throws every mistake together. */
export async function resolveInputs<I extends Inputs>(inputs: I, context: Context): Promise<Values<I>> {
  const resolving = Object.entries(inputs).map(
    async ([key, input]) => [key, await resolveInput(kebabCase(key), input, context.sources, context)] as const,
  );
  return Object.fromEntries(await gather(resolving)) as Values<I>;
}

function describeMissing(name: string, input: Input<unknown>): Problem {
  const looked = typeof input.default === "object" ? `, and its default (${input.default.says}) was not found` : "";
  return {
    message: `\`${name}\` is not set${looked}.`,
    fix:
      input.secret === "value"
        ? `Set it in \`with:\`, in the variable ${variableOf(name)}, or with --${name}-file. A pull request from a fork gets no secrets.`
        : `Set it in \`with:\`, with --${name}, ${input.oneRun ? "or " : ""}in the variable ${variableOf(name)}${input.oneRun ? "" : ", or in slipway.yaml"}.`,
  };
}

/** Ends a need that reads an input whose value does not exist yet. */
class NotReady extends Error {}

/** Checks all inputs and needs, changing nothing, and returns the step's work. Throws every mistake together. */
export async function prepare(step: Step, context: Context): Promise<() => Promise<Result>> {
  const { inputs, needs } = await load(step, context, []);
  return () => step.run(inputs, context, needs);
}

/** Checks a step that will run later. The inputs in `notReady`, and the needs that read them, are left out. */
export async function checkAhead(step: Step, context: Context, notReady: readonly string[]): Promise<void> {
  await load(step, context, notReady);
}

async function load(
  step: Step,
  context: Context,
  notReady: readonly string[],
): Promise<Record<"inputs" | "needs", Record<string, unknown>>> {
  const inputs: Record<string, unknown> = {};
  const resolving = Object.entries(step.inputs).map(async ([key, input]) => {
    try {
      if (notReady.includes(key)) throw new NotReady();
      inputs[key] = await resolveInput(kebabCase(key), input, context.sources, context);
    } catch (error) {
      // A need that reads a bad input ends with that input's mistake, which `gather` lists once.
      Object.defineProperty(inputs, key, {
        get() {
          throw error;
        },
      });
      throw error;
    }
  });
  await Promise.allSettled(resolving);

  const needs: Record<string, unknown> = {};
  const loading = Object.entries(step.needs).map(async ([key, loadNeed]) => {
    needs[key] = await loadNeed(inputs, context);
  });
  await gather(
    [...resolving, ...loading].map((work) =>
      work.catch((error: unknown) => {
        if (!(error instanceof NotReady)) throw error;
      }),
    ),
  );
  return { inputs, needs };
}

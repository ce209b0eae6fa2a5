import { type Context, lookUp, resolveInput, UsageError, type Values } from "@slipway/core";
import { type Candidate, findCandidate, type Origin } from "@slipway/image";
import { loginFrom, type Repository } from "@slipway/oci";
import {
  allowUnproven,
  commit,
  promoteFrom,
  sourceImage,
  sourcePassword,
  sourceUsername,
} from "../inputs/promotion.ts";
import { accessOf, pushInputs } from "./push-access.ts";

export { sameEnvironment } from "@slipway/image";

export const candidateInputs = {
  promoteFrom,
  commit,
  allowUnproven,
  sourceImage,
  sourceUsername,
  sourcePassword,
  ...pushInputs,
};

type Inputs = Values<typeof candidateInputs>;

export const isNone = (promoteFrom: string): boolean => promoteFrom.toLowerCase() === "none";

export async function readOrigin(inputs: Inputs, context: Context): Promise<Origin> {
  if (isNone(inputs.promoteFrom))
    throw new UsageError({ message: "`promote-from` is none.", fix: "Name an environment, such as staging." });
  const repository = inputs.sourceImage ?? (await findImageOf(inputs.promoteFrom, context)) ?? inputs.image;
  const access = accessOf(inputs);
  const own = loginFrom("source", inputs.sourceUsername, inputs.sourcePassword);
  // A login is sent only to the registry that it is for.
  const sharesLogin = !own && repository.registry === inputs.image.registry;
  return {
    repository,
    access: { ...access, login: sharesLogin ? access.login : own },
    loginInputs: sharesLogin ? "registry" : "source",
  };
}

export function candidateOf(inputs: Inputs, context: Context, origin: Origin): Promise<Candidate> {
  const { promoteFrom: from, commit, allowUnproven } = inputs;
  return findCandidate(context, origin, { from, commit, allowUnproven });
}

/** `image` in the settings file of another environment, unless this run reads the same file. */
async function findImageOf(environment: string, context: Context): Promise<Repository | undefined> {
  const settings = await context.settingsOf(environment);
  const { file } = lookUp("image", [settings]) ?? {};
  if (file === undefined || context.sources.some((source) => source.get("image")?.file === file)) return undefined;
  return resolveInput("image", pushInputs.image, [settings], context);
}

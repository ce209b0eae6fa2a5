import type { Environment } from "./input.ts";

/** Credentials that a job often holds in its environment, by who may need them. */
const ambient = {
  aws: /^AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN|SECURITY_TOKEN|CONTAINER_AUTHORIZATION_TOKEN)$/,
  actions: /^ACTIONS_(RUNTIME_TOKEN|ID_TOKEN_REQUEST_TOKEN)$/,
  terraform: /^(TF_TOKEN_|TF_VAR_|TF_HTTP_PASSWORD$|TFE_TOKEN$)/,
};

export type Credentials = keyof typeof ambient;

/** The host takes these out of the environment once it has read them. */
export function isInputVariable(name: string): boolean {
  return /^(INPUT|SLIPWAY)_/i.test(name);
}

/** What a child inherits: only the ambient credentials that are its own. */
export function childEnvironment(env: Environment, own: Credentials[] = []): Environment {
  const foreign = Object.entries(ambient).flatMap(([owner, names]) =>
    own.includes(owner as Credentials) ? [] : [names],
  );
  return Object.fromEntries(Object.entries(env).filter(([name]) => !foreign.some((names) => names.test(name))));
}

/** The ambient values to mask, in case a tool that is given them prints them. */
export function ambientSecrets(env: Environment): string[] {
  const isSecret = (name: string): boolean =>
    /TOKEN|SECRET|PASSWORD/.test(name) && Object.values(ambient).some((names) => names.test(name));
  return Object.entries(env).flatMap(([name, value]) => (value && isSecret(name) ? [value] : []));
}

import type { Problem } from "@slipway/core";
import { errorTextOf, type HttpResponse } from "@slipway/http";
import type { Registry } from "./registry.ts";

const loginAdvice: Record<string, string> = {
  "docker.io": "Docker Hub takes the account's name, not its e-mail address, and an access token.",
  "ghcr.io": "GHCR takes GITHUB_TOKEN or a classic personal access token, not the account's password.",
};

const pushAdvice: Record<string, string> = {
  "docker.io": "The name must start with an account or organization of yours, and the token needs write access.",
  "ghcr.io": "Give the job `permissions: packages: write`, and this repository write access to the package.",
};

/** Registries give the same answer for no login, a wrong login, and a missing permission. This finds the first two. */
export async function findLoginProblem(
  registry: Registry,
  action: "push to" | "pull from",
  loginInputs = action === "push to" ? "registry" : "pull",
): Promise<Problem | undefined> {
  const { login, repository } = registry;
  if (!login)
    return {
      message: `${repository.registry} needs a login to ${action} ${repository.path}, and there is none.`,
      fix: `Set \`${loginInputs}-username\` and \`${loginInputs}-password\`, or run docker login first. A pull request from a fork gets no secrets.`,
    };
  if (await registry.acceptsLogin()) return undefined;
  return {
    message: `${repository.registry} refused the login of ${login.username}: the user name or the password is wrong.`,
    fix: /^robot[^$]*$/.test(login.username)
      ? "A Harbor robot's name contains a $, as in robot$acme+ci. In a shell, put it in single quotes."
      : (loginAdvice[repository.registry] ?? "Check both, and that the password or token has not expired."),
  };
}

export function explainMissingPermission(
  { login, repository }: Registry,
  action: "push to" | "pull from",
  reply: HttpResponse,
): Problem {
  return {
    message: `${login?.username ?? "An anonymous user"} may not ${action} ${repository.name} (${reply.status}).`,
    evidence: errorTextOf(reply),
    fix:
      (action === "push to" ? pushAdvice[repository.registry] : undefined) ??
      "The login is valid. Check the repository's name, and give the account that permission.",
  };
}

/** `loginInputs` is the start of the names of the two inputs that hold the login. */
export async function explainDenial(
  registry: Registry,
  action: "push to" | "pull from",
  reply: HttpResponse,
  loginInputs?: string,
): Promise<Problem> {
  return (await findLoginProblem(registry, action, loginInputs)) ?? explainMissingPermission(registry, action, reply);
}

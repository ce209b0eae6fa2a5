import type { Context } from "@slipway/core";
import { type Address, isVersion, RegistryClient, RegistryError } from "@slipway/provider";
import { readCliConfig, tokenFor } from "./cli-config.ts";
import type { Tool } from "./terraform.ts";

type Listed = Awaited<ReturnType<RegistryClient["versions"]>>;

/** A client with the token that Terraform would use. */
export function clientFor(
  context: Context,
  address: Address,
  { env, cliConfig }: Pick<Tool, "env" | "cliConfig">,
): RegistryClient {
  const token = tokenFor(cliConfig, address.host);
  context.conceal(token);
  const all = { ...context.env, ...env };
  // The client takes the first variable that spells the host, so the user's own come first.
  const variable = `TF_TOKEN_${address.host}`;
  return new RegistryClient({ ...context, env: { ...all, [variable]: all[variable] ?? token } }, address);
}

/** For a step that runs neither program. OpenTofu reads its own configuration, or else Terraform's. */
export async function usualClient(context: Context, address: Address): Promise<RegistryClient> {
  return clientFor(context, address, {
    env: {},
    cliConfig: await readCliConfig(context.directory, context.env, "tofu"),
  });
}

/** None if the registry does not know the provider. A registry that cannot be asked is an error. */
export async function publishedVersions(context: Context, client: RegistryClient): Promise<Listed> {
  try {
    return (await client.versions()).filter(({ version }) => isVersion(version));
  } catch (error) {
    if (!(error instanceof RegistryError && error.isAbsent)) throw error;
    // A bucket answers so before the first release, but so does a wrong host, or a registry that wants a token.
    if (error.status === 403 || error.url.endsWith("/terraform.json"))
      context.log.warn(
        `${error.message} That is taken to mean that nothing is published. If something is, check the host and its token.`,
      );
    return [];
  }
}

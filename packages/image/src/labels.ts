import { ask, type Context, currentCommit } from "@slipway/core";

/** Tells what a release was built from, also after a rebuild or a clean-up has taken its `inputs-` tag. */
export const inputsLabel = "slipway.inputs";

/** The OCI labels that lead from an image to its code. GHCR links a package to its repository by the source. */
export async function originLabels(context: Context): Promise<Record<string, string>> {
  const [source, revision] = await Promise.all([sourceUrl(context), currentCommit(context)]);
  return {
    ...(source && { "org.opencontainers.image.source": source }),
    ...(revision && { "org.opencontainers.image.revision": revision }),
  };
}

async function sourceUrl(context: Context): Promise<string | undefined> {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository } = context.env;
  if (server && repository) return webAddress(`${server.replace(/\/$/, "")}/${repository}`);
  return webAddress(await ask(context, { program: "git", args: ["remote", "get-url", "origin"] }).catch(() => ""));
}

/** A git remote as a browser would open it, without the login that it may hold. */
export function webAddress(remote: string): string | undefined {
  const url = URL.parse(remote.includes("://") ? remote : remote.replace(/^([^/:]{2,}):\/?/, "ssh://$1/"));
  if (!url?.hostname) return undefined;
  const origin = /^https?:$/.test(url.protocol) ? url.origin : `https://${url.hostname}`;
  return origin + url.pathname.replace(/(\.git)?\/?$/, "");
}

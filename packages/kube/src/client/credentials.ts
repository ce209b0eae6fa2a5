import type { RequestOptions } from "node:https";
import { ask, type Context, Failure, findTool, jsonOf } from "@slipway/core";
import * as z from "zod";
import type { Access, ExecPlugin } from "./kubeconfig.ts";

export interface Session {
  options: RequestOptions;
  expires: number;
}

const credentialSchema = z.object({
  status: z.object({
    token: z.string().optional(),
    clientCertificateData: z.string().optional(),
    clientKeyData: z.string().optional(),
    expirationTimestamp: z.string().nullish(),
  }),
});

const pluginTimeoutMs = 60_000;
const base64 = (pem: string | undefined): string | undefined => pem && Buffer.from(pem).toString("base64");

/** The TLS settings, proxy and headers of a request to this cluster. */
export async function openSession(context: Context, { cluster, user }: Access): Promise<Session> {
  const [{ KubeConfig }, plugin] = await Promise.all([
    // The package's index would load its 19 MB of generated clients, which rename and drop fields.
    import("@kubernetes/client-node/dist/config.js"),
    user.exec ? runPlugin(context, user.exec, cluster) : undefined,
  ]);
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name: "cluster",
      server: cluster.server,
      caData: cluster["certificate-authority-data"],
      // The library takes plain HTTP, as from `kubectl proxy`, only with this set.
      skipTLSVerify: cluster["insecure-skip-tls-verify"] === true || cluster.server.startsWith("http:"),
      tlsServerName: cluster["tls-server-name"],
      proxyUrl: cluster["proxy-url"],
    },
    {
      name: "user",
      token: plugin?.token ?? user.token,
      certData: base64(plugin?.clientCertificateData) ?? user["client-certificate-data"],
      keyData: base64(plugin?.clientKeyData) ?? user["client-key-data"],
      username: user.username,
      password: user.password,
      impersonateUser: user.as,
      authProvider: user["auth-provider"],
    },
  );
  const options: RequestOptions = { headers: user["as-groups"] ? { "Impersonate-Group": user["as-groups"] } : {} };
  await config.applyToHTTPSOptions(options);
  Object.assign(options.agent ?? {}, { keepAlive: true });
  return { options, expires: plugin?.expirationTimestamp ? Date.parse(plugin.expirationTimestamp) : Infinity };
}

/** The library would run the plugin with no KUBERNETES_EXEC_INFO and no time limit. */
async function runPlugin(
  context: Context,
  plugin: ExecPlugin,
  cluster: Access["cluster"],
): Promise<z.infer<typeof credentialSchema>["status"]> {
  const program = await findTool(
    plugin.command,
    context,
    plugin.installHint ?? "The kubeconfig's user logs in with this program. Install it.",
  );
  const spec = { interactive: false, cluster: plugin.provideClusterInfo ? cluster : undefined };
  const env = {
    ...Object.fromEntries(plugin.env?.map(({ name, value }) => [name, value]) ?? []),
    KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion: plugin.apiVersion, kind: "ExecCredential", spec }),
  };
  const signal = AbortSignal.any([context.signal, AbortSignal.timeout(pluginTimeoutMs)]);
  const answer = await ask(
    { ...context, signal },
    { program, args: plugin.args ?? [], env, credentials: ["aws", "actions"] },
  );
  const status = credentialSchema.safeParse(jsonOf(answer)).data?.status;
  if (!status)
    throw new Failure(`${plugin.command}, which the kubeconfig logs in with, did not print an ExecCredential.`);
  context.conceal(status.token);
  context.conceal(status.clientKeyData);
  return status;
}

import { type Context, Failure, type Problem } from "@slipway/core";
import {
  errorTextOf,
  type HttpClient,
  type HttpResponse,
  isLoopback,
  isSuccess,
  NoResponse,
  type RequestRetry,
  retryRequest,
  throwIfTransient,
} from "@slipway/http";

const notTls = /wrong version number|packet length too long/;

/** For the checks before a build, which must report a problem within seconds. */
export const quickRetry: RequestRetry = { attempts: 4, firstDelayMs: 300, maxTimeouts: 1 };

/** Docker Hub serves its API on another host than the one in its images' names. */
export function apiHost(registry: string): string {
  return registry === "docker.io" ? "registry-1.docker.io" : registry;
}

/** Sends `GET /v2/` over HTTPS. Falls back to HTTP if the server has no HTTPS and plain HTTP is allowed. */
export async function pingRegistry(
  context: Context,
  client: HttpClient,
  registry: string,
  plainHttp: boolean,
): Promise<HttpResponse> {
  const url = (scheme: string): URL => new URL(`${scheme}://${apiHost(registry)}/v2/`);
  const ping = (scheme: string): Promise<HttpResponse> =>
    retryRequest(context, quickRetry, async () =>
      throwIfTransient(await client.send({ method: "GET", url: url(scheme), timeoutMs: 6000 })),
    );
  const mayFallBack = (error: unknown): boolean =>
    error instanceof NoResponse &&
    (notTls.test(error.reason) || error.code === "ECONNREFUSED") &&
    (plainHttp || isLoopback(url("http")));

  const reply = await ping("https")
    .catch((error: unknown) => (mayFallBack(error) ? ping("http") : Promise.reject(error as Error)))
    .catch((error: unknown) => {
      throw error instanceof NoResponse ? new Failure(explainNoResponse(registry, error)) : error;
    });
  if (isSuccess(reply) || reply.status === 401) return reply;
  throw new Failure({
    message: `${registry} does not answer as an image registry: GET /v2/ returned ${reply.status}.`,
    evidence: errorTextOf(reply),
    fix: "Check the host in the image's name.",
  });
}

export function explainNoResponse(registry: string, error: NoResponse): Problem {
  const { code, reason } = error;
  if (error.hasUnknownAuthority)
    return {
      message: `The certificate of ${registry} is signed by an unknown authority.`,
      fix: "Set `registry-ca` to that authority's certificate.",
    };
  if (code.includes("CERT")) return { message: `The certificate of ${registry} is not valid: ${reason}.` };
  // With a proxy, it may be the proxy that does not speak HTTPS.
  if (notTls.test(reason) && !error.usedProxy)
    return {
      message: `${registry} does not speak HTTPS.`,
      fix: "Set `registry-plain-http` if the login may be sent unencrypted on this network.",
    };
  if (error.isTooLarge) return { message: `${registry} ${error.outcome}.`, fix: "Check the host in the image's name." };
  return {
    message: `${registry} cannot be reached from here: ${reason}.`,
    fix: `Check the host and port in the image's name. ${error.routeAdvice}`,
  };
}

import { type Context, Failure, type Problem, retry } from "@slipway/core";
import { BadStatus, isLoopback, NoAnswer, type Reply, type Send, succeeded, wordsOf } from "./http.ts";
import { briefly, isTransient } from "./transient.ts";

const unknownAuthority = /^(UNABLE_TO_(GET_ISSUER_CERT|VERIFY_LEAF)|SELF_SIGNED_CERT|DEPTH_ZERO_SELF|CERT_SIGNATURE)/;
const notTls = /wrong version number|packet length too long/;

/** Docker Hub serves its API under another name than its images have. */
export function apiHost(registry: string): string {
  return registry === "docker.io" ? "registry-1.docker.io" : registry;
}

/** The answer to `GET /v2/`: over HTTPS, or over HTTP where the server has nothing else and that is allowed. */
export async function firstContact(context: Context, send: Send, registry: string, plainHttp: boolean): Promise<Reply> {
  const url = (scheme: string): URL => new URL(`${scheme}://${apiHost(registry)}/v2/`);
  const ping = (scheme: string): Promise<Reply> =>
    retry(context, briefly, async () => {
      const reply = await send({ method: "GET", url: url(scheme), patienceMs: 6000 });
      if (isTransient(new BadStatus(reply))) throw new BadStatus(reply);
      return reply;
    });
  const mayFallBack = (error: unknown): boolean =>
    error instanceof NoAnswer &&
    (notTls.test(error.reason) || error.code === "ECONNREFUSED") &&
    (plainHttp || isLoopback(url("http")));

  const reply = await ping("https")
    .catch((error: unknown) => (mayFallBack(error) ? ping("http") : Promise.reject(error as Error)))
    .catch((error: unknown) => {
      throw error instanceof NoAnswer ? new Failure(explainSilence(registry, error)) : error;
    });
  if (succeeded(reply) || reply.status === 401) return reply;
  throw new Failure({
    message: `${registry} does not answer as an image registry: GET /v2/ gave ${reply.status}.`,
    evidence: wordsOf(reply),
    fix: "Check the host in the image's name.",
  });
}

export function explainSilence(registry: string, { code, reason }: Pick<NoAnswer, "code" | "reason">): Problem {
  if (unknownAuthority.test(code))
    return {
      message: `The certificate of ${registry} is signed by an unknown authority.`,
      fix: "Give that authority's certificate as registry-ca.",
    };
  if (code.includes("CERT")) return { message: `The certificate of ${registry} is not valid: ${reason}.` };
  if (notTls.test(reason))
    return {
      message: `${registry} does not speak HTTPS.`,
      fix: "Set registry-plain-http if the login may cross this network unencrypted.",
    };
  return {
    message: `${registry} cannot be reached from here: ${reason}.`,
    fix: "Check the host and port in the image's name, and that this machine has a route to it, or HTTPS_PROXY.",
  };
}

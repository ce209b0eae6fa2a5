import { createReadStream } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import { pipeline } from "node:stream/promises";
import type { SecureContext } from "node:tls";
import { causeOf, type Context, Failure, isRecord, jsonOf, mebibyte } from "@slipway/core";

export interface Request {
  method: "GET" | "HEAD" | "POST" | "PUT" | "DELETE";
  url: URL;
  headers?: Record<string, string | undefined>;
  body?: Buffer | { file: string; size: number };
  /** How long the answer may take; during the upload of a file, how long nothing may move. */
  patienceMs?: number;
}

export interface Reply {
  request: Request;
  status: number;
  headers: http.IncomingHttpHeaders;
  body: Buffer;
}

export type Send = (request: Request) => Promise<Reply>;

/** The request got no complete answer. */
export class NoAnswer extends Failure {
  readonly host: string;
  readonly code: string;
  readonly reason: string;

  constructor(request: Request, error: unknown) {
    super(`${describe(request)} failed: ${causeOf(error)}.`);
    this.host = request.url.host;
    this.code = isRecord(error) && typeof error.code === "string" ? error.code : "";
    this.reason = causeOf(error);
  }
}

export class BadStatus extends Failure {
  readonly reply: Reply;

  constructor(reply: Reply) {
    super({ message: `${describe(reply.request)} was answered with ${reply.status}.`, evidence: wordsOf(reply) });
    this.reply = reply;
  }
}

const largestReply = 16 * mebibyte;
const mostRedirects = 5;

/** Without the query, which holds signatures and upload state. */
function describe({ method, url }: Request): string {
  return `${method} ${url.origin}${url.pathname}`;
}

/** The server's own explanation. Registries and Harbor's API share one error format. */
export function wordsOf({ body }: Reply): string {
  const data = jsonOf(body.toString());
  const errors: unknown[] = isRecord(data) && Array.isArray(data.errors) ? data.errors : [];
  const messages = errors.flatMap((one) => (isRecord(one) && typeof one.message === "string" ? [one.message] : []));
  return (messages.join("\n") || body.toString()).trim().slice(0, 500);
}

export function succeeded({ status }: Reply): boolean {
  return status >= 200 && status < 300;
}

export function expectSuccess(reply: Reply): Reply {
  if (succeeded(reply)) return reply;
  throw new BadStatus(reply);
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** Follows redirects. It keeps no cookies: Harbor refuses a request that returns its `sid` without a CSRF token. */
export function httpClient({ env, signal }: Pick<Context, "env" | "signal">, secureContext: SecureContext): Send {
  const agents = (proxyEnv?: NodeJS.ProcessEnv): Record<string, http.Agent> => ({
    "http:": new http.Agent({ keepAlive: true, proxyEnv }),
    "https:": new https.Agent({ keepAlive: true, proxyEnv, secureContext }),
  });
  const [direct, proxied] = [agents(), agents(env)];
  return async (first) => {
    let request = first;
    for (let redirects = 0; ; redirects++) {
      const agent = (isLoopback(request.url) ? direct : proxied)[request.url.protocol];
      const reply = await exchange(request, { agent, signal }).catch((error: unknown) => {
        throw new NoAnswer(request, error);
      });
      const next = redirects < mostRedirects && redirection(reply);
      if (!next) return reply;
      request = next;
    }
  };
}

function redirection({ request, status, headers }: Reply): Request | undefined {
  const url =
    [301, 302, 303, 307, 308].includes(status) && headers.location && URL.parse(headers.location, request.url.href);
  if (!url) return undefined;
  if (url.origin === request.url.origin) return { ...request, url };
  // A form holds a refresh token, which is no more for another host than the header is.
  if (request.method === "POST" && request.body) return undefined;
  return { ...request, url, headers: { ...request.headers, authorization: undefined } };
}

function exchange(request: Request, options: http.RequestOptions): Promise<Reply> {
  const { method, url, body, patienceMs = 15_000 } = request;
  const size = Buffer.isBuffer(body) ? body.length : body?.size;
  const given = Object.entries({ "user-agent": "slipway", "content-length": size?.toString(), ...request.headers });
  const headers = Object.fromEntries(given.filter(([, value]) => value !== undefined));
  return new Promise((resolve, reject) => {
    const client = url.protocol === "https:" ? https : http;
    const outgoing = client.request(url, { ...options, method, headers }, (incoming) => {
      readBody(incoming).then((body) => {
        resolve({ request, status: incoming.statusCode ?? 0, headers: incoming.headers, body });
        // A server may refuse an upload before it has read it.
        if (!outgoing.writableEnded) outgoing.destroy();
      }, reject);
    });
    const deadline = setTimeout(() => {
      reject(Object.assign(new Error(`no answer within ${patienceMs / 1000} s`), { code: "ETIMEDOUT" }));
      outgoing.destroy();
    }, patienceMs).unref();
    outgoing.on("error", reject).on("close", () => {
      clearTimeout(deadline);
    });
    if (body === undefined || Buffer.isBuffer(body)) outgoing.end(body);
    else
      pipeline(
        createReadStream(body.file).on("data", () => deadline.refresh()),
        outgoing,
      ).catch(reject);
  });
}

async function readBody(incoming: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming) {
    size += chunk.length;
    if (size > largestReply) throw new Error(`the answer is over the limit of ${largestReply / mebibyte} MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

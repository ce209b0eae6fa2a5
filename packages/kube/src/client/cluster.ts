import { once } from "node:events";
import http, { type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import https from "node:https";
import { text as readAll } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { causeOf, type Context, Failure, jsonOf, retry } from "@slipway/core";
import pLimit from "p-limit";
import * as z from "zod";
import { openSession, type Session } from "./credentials.ts";
import type { Access } from "./kubeconfig.ts";
import { decodeJson, encodeJson } from "../manifests/yaml.ts";

export interface Request {
  method?: "GET" | "PATCH" | "POST" | "PUT" | "DELETE";
  path: string;
  query?: Record<string, string>;
  body?: unknown;
  contentType?: string;
  accept?: string;
  /** The server's warnings about it are not the user's business. */
  isQuiet?: boolean;
}

/** For `accept`: a list without the objects' content. */
export const metadataOnly = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";

const statusSchema = z.object({
  message: z.string(),
  metadata: z.object({ continue: z.string().optional() }).optional(),
  details: z
    .object({ causes: z.array(z.object({ field: z.string(), message: z.string() }).partial()) })
    .partial()
    .optional(),
});

type Status = z.infer<typeof statusSchema>;

export class ApiError extends Failure {
  /** 0 if the server gave no answer. */
  readonly status: number;
  /** What is wrong with which field, in an object that is invalid. */
  readonly causes: { field?: string; message?: string }[];
  /** Where a list can go on after its token has expired. */
  readonly continueAt: string | undefined;

  constructor(status: number, message: string, fix?: string, answer?: Status) {
    super({ message, fix });
    this.status = status;
    this.causes = answer?.details?.causes ?? [];
    this.continueAt = answer?.metadata?.continue;
  }

  /** A 500 is not: it is how the server refuses a misspelt field. */
  get isPassing(): boolean {
    return [0, 429, 502, 503, 504].includes(this.status);
  }
}

const connectTimeoutMs = 5000;
/** The server gives up on a request after 60 s. */
const answerTimeoutMs = 70_000;

export const hasStatus = (error: unknown, ...statuses: number[]): error is ApiError =>
  error instanceof ApiError && statuses.includes(error.status);

/** For `catch`: these answers are no failure, and give `undefined`. */
export function except(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasStatus(error, ...statuses)) throw error;
    return undefined;
  };
}

/** Sends objects as they are, and returns them as they come. */
export class Cluster {
  readonly context: Context;
  readonly access: Access;
  readonly #limit = pLimit(12);
  readonly #warned = new Set<string>();
  #session: Promise<Session> | undefined;
  #hasAnswered = false;

  constructor(context: Context, access: Access) {
    this.context = context;
    this.access = access;
  }

  get server(): string {
    return this.access.cluster.server.replace(/\/$/, "");
  }

  get defaultNamespace(): string {
    return this.access.namespace;
  }

  async json<T>(request: Request): Promise<T> {
    return decodeJson(await this.text(request)) as T;
  }

  find<T>(path: string): Promise<T | undefined> {
    return this.json<T>({ path }).catch(except(404));
  }

  /** False too if the account may not read it, as one that is confined to its namespace may not read the Namespace. */
  async isMissing(path: string): Promise<boolean> {
    const isMissing = this.find(path).then((found) => found === undefined);
    return (await isMissing.catch(except(403))) ?? false;
  }

  async *pages<T>(path: string, query: Record<string, string> = {}, accept?: string): AsyncGenerator<T[]> {
    interface Page {
      items: T[] | null;
      metadata: { continue?: string };
    }
    const pageAt = (token: string): Promise<Page> =>
      this.json({ path, accept, query: { limit: "500", ...query, continue: token } });
    let next: string | undefined = "";
    do {
      const page: Page = await pageAt(next).catch((error: unknown) => {
        // A token lasts about five minutes. The one in the refusal goes on from the same object, in a newer list.
        if (hasStatus(error, 410) && error.continueAt) return pageAt(error.continueAt);
        throw error;
      });
      yield page.items ?? [];
      next = page.metadata.continue;
    } while (next);
  }

  async list<T>(path: string, query?: Record<string, string>): Promise<T[]> {
    const items: T[] = [];
    for await (const page of this.pages<T>(path, query)) items.push(...page);
    return items;
  }

  /** A cluster that has never answered is reported at once; one that has may be restarting. */
  text(request: Request): Promise<string> {
    const when = (error: unknown): boolean => this.#hasAnswered && error instanceof ApiError && error.isPassing;
    return retry(this.context, { attempts: 7, firstDelayMs: 200, when }, () => this.#limit(() => this.#send(request)));
  }

  async #send({ method = "GET", path, query, body, contentType, accept, isQuiet }: Request): Promise<string> {
    if (!this.#session || (await this.#session).expires < Date.now())
      this.#session = openSession(this.context, this.access);
    const { options } = await this.#session;
    const content = body === undefined ? undefined : encodeJson(body);
    const headers = {
      ...(options.headers as OutgoingHttpHeaders),
      accept: accept ?? "application/json, */*",
      "user-agent": "slipway",
      // Node frames the body of a DELETE only if it is told the length.
      ...(content && {
        "content-type": contentType ?? "application/json",
        "content-length": Buffer.byteLength(content),
      }),
    };
    const url = `${this.server}${path}${query ? `?${new URLSearchParams(query).toString()}` : ""}`;

    let response: IncomingMessage;
    let text: string;
    try {
      const outgoing = (url.startsWith("https:") ? https : http).request(url, {
        ...options,
        method,
        headers,
        signal: this.context.signal,
      });
      const patience = this.#hasAnswered ? answerTimeoutMs : connectTimeoutMs;
      const timer = setTimeout(() => outgoing.destroy(new Error(`no answer in ${patience / 1000} s`)), patience);
      outgoing.on("close", () => {
        clearTimeout(timer);
      });
      // Once the answer has begun, reading it reports the error.
      outgoing.on("error", () => undefined).end(content);
      [response] = (await once(outgoing, "response")) as [IncomingMessage];
      text = await readAll(response);
    } catch (error) {
      const fix =
        "Check the kubeconfig's server and CA, and that this machine has a route to it; a private cluster needs a runner in its network.";
      throw new ApiError(0, `The cluster at ${this.server} cannot be reached: ${causeOf(error)}.`, fix);
    }
    this.#hasAnswered = true;
    if (!isQuiet) for (const warning of response.headersDistinct.warning ?? []) this.#warn(warning);

    const status = response.statusCode ?? 0;
    if (status < 300) return text;
    if (status === 401)
      throw new ApiError(
        status,
        `The cluster at ${this.server} refused the credentials of context ${this.access.name} (401).`,
        "They may have expired.",
      );
    const answer = statusSchema.safeParse(jsonOf(text)).data;
    const message = answer?.message ?? `${method} ${path}: ${text.slice(0, 300).trim()}`;
    throw new ApiError(status, `${message} (${status})`, undefined, answer);
  }

  /** Waits, unless the step is cancelled. */
  pause(milliseconds: number): Promise<void> {
    return sleep(milliseconds, undefined, { signal: this.context.signal });
  }

  #warn(header: string): void {
    if (this.#warned.has(header)) return;
    this.#warned.add(header);
    this.context.log.warn(`The cluster warns: ${header.replace(/^299 - "|"$/g, "").replaceAll('\\"', '"')}`);
  }
}

/** Reaches the cluster once, so that a wrong address is reported once and soon. */
export async function connect(context: Context, access: Access): Promise<Cluster> {
  const cluster = new Cluster(context, access);
  const { gitVersion } = await cluster.json<{ gitVersion: string }>({ path: "/version" });
  context.log.info(`Cluster ${cluster.server} (context ${access.name}, ${gitVersion})`);
  return cluster;
}

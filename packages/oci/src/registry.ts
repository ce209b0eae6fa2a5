import { type Context, Failure, jsonOf, retry } from "@slipway/core";
import * as z from "zod";
import { type Challenge, parseChallenge } from "./challenge.ts";
import { apiHost, firstContact } from "./contact.ts";
import { BadStatus, expectSuccess, httpClient, type Reply, type Request, type Send } from "./http.ts";
import { encodeLogin, type Login } from "./login.ts";
import type { Repository } from "./reference.ts";
import { identityTokenUser, savedLogin } from "./saved-logins.ts";
import { isTransient } from "./transient.ts";
import { trustFor } from "./trust.ts";

export interface Connection {
  /** PEM certificates to trust, besides the machine's. */
  ca?: string;
  /** Whether a registry that is not on this machine may do without TLS. */
  plainHttp?: boolean;
  /** How often a request is tried. */
  attempts?: number;
}

export interface Access extends Connection {
  /** Without one, an earlier `docker login` is used. */
  login?: Login;
}

type Call = Omit<Request, "url">;
type Bearer = Extract<Challenge, { scheme: "bearer" }>;

interface Session {
  send: Send;
  base: URL;
  scope: string;
  access: Access;
  challenge?: Challenge;
}

const tokenSchema = z.object({ token: z.string().nullish(), access_token: z.string().nullish() });

export function isDenial(error: unknown): error is BadStatus {
  return error instanceof BadStatus && [401, 403].includes(error.reply.status);
}

export async function openRegistry(
  context: Context,
  repository: Repository,
  actions: "pull" | "pull,push",
  access: Access,
): Promise<Registry> {
  const send = httpClient(context, await trustFor(repository.registry, access.ca));
  const { request, headers } = await firstContact(context, send, repository.registry, access.plainHttp ?? false);
  return new Registry(context, repository, {
    send,
    base: new URL(`${request.url.protocol}//${apiHost(repository.registry)}`),
    scope: `repository:${repository.path}:${actions}`,
    access: { ...access, login: access.login ?? (await savedLogin(context, repository.registry)) },
    challenge: parseChallenge(headers["www-authenticate"]),
  });
}

/** Authenticated requests about one repository. */
export class Registry {
  readonly context: Context;
  readonly repository: Repository;
  readonly login: Login | undefined;
  readonly #session: Session;
  #authorization: string | undefined;

  constructor(context: Context, repository: Repository, session: Session) {
    this.context = context;
    this.repository = repository;
    this.login = session.access.login;
    this.#session = session;
  }

  /** Tries `work` again after resets, 5xx and 429. */
  patiently<T>(work: () => Promise<T>): Promise<T> {
    const attempts = this.#session.access.attempts ?? 4;
    return retry(this.context, { attempts, firstDelayMs: 500, when: (error) => isTransient(error) }, work);
  }

  /** `path` is below the repository, or a URL that the registry gave. Any status but success throws. */
  async request(path: string | URL, call: Call): Promise<Reply> {
    const { send, base, scope } = this.#session;
    const url = new URL(path, new URL(`/v2/${this.repository.path}/`, base));
    if (url.origin !== base.origin) return expectSuccess(await send({ ...call, url }));
    const attempt = async (): Promise<Reply> => {
      const authorization = (this.#authorization ??= await this.#authorize(scope));
      return send({ ...call, url, headers: { ...call.headers, authorization } });
    };

    const reply = await attempt();
    const challenge = reply.status === 401 && parseChallenge(reply.headers["www-authenticate"]);
    if (!challenge || reply.request.url.origin !== base.origin) return expectSuccess(reply);
    // A token may have expired during the build, and some registries ask for a login only on a write.
    if (challenge.scheme === "basic" && this.#authorization) return expectSuccess(reply);
    this.#session.challenge = challenge;
    this.forgetToken();
    return expectSuccess(await attempt());
  }

  /** Like `request`, with `undefined` for what does not exist. */
  async find(path: string, call: Call): Promise<Reply | undefined> {
    try {
      return await this.request(path, call);
    } catch (error) {
      if (error instanceof BadStatus && error.reply.status === 404) return undefined;
      throw error;
    }
  }

  /** A request to the host's own API, beside the registry's. Only a status that is worth a retry throws. */
  api(path: string, call: Call): Promise<Reply> {
    const { send, base } = this.#session;
    const headers = { authorization: this.#basic(), ...call.headers };
    return this.patiently(async () => {
      const reply = await send({ ...call, url: new URL(path, base), headers });
      return isTransient(new BadStatus(reply)) ? expectSuccess(reply) : reply;
    });
  }

  /** What `docker login` asks: whether the login is valid, whatever it may do. */
  async acceptsLogin(): Promise<boolean> {
    const { send, base } = this.#session;
    try {
      await this.patiently(async () => {
        const headers = { authorization: await this.#authorize() };
        expectSuccess(await send({ method: "GET", url: new URL("/v2/", base), headers }));
      });
      return true;
    } catch (error) {
      if (isDenial(error)) return false;
      throw error;
    }
  }

  /** A token holds the rights of the moment when it was issued. */
  forgetToken(): void {
    this.#authorization = undefined;
  }

  #basic(): string | undefined {
    return this.login && `Basic ${encodeLogin(this.context, this.login)}`;
  }

  async #authorize(scope?: string): Promise<string | undefined> {
    const { challenge, send } = this.#session;
    if (challenge?.scheme !== "bearer") return challenge && this.#basic();
    const reply = expectSuccess(await send(this.#tokenRequest(challenge, scope)));
    const answer = tokenSchema.safeParse(jsonOf(reply.body.toString())).data;
    const token = answer?.token || answer?.access_token;
    if (!token) throw new Failure(`${challenge.realm} answered without a token.`);
    this.context.conceal(token);
    return `Bearer ${token}`;
  }

  #tokenRequest({ realm, service }: Bearer, scope: string | undefined): Request {
    const { base, access } = this.#session;
    const url = new URL(realm, base);
    if (url.protocol !== "https:" && base.protocol === "https:" && !access.plainHttp)
      throw new Failure({
        message: `${this.repository.registry} asks for the login at ${url.origin}, without TLS.`,
        fix: "Correct the registry's external URL, or set registry-plain-http.",
      });
    const query = { ...(service && { service }), ...(scope && { scope }) };
    if (this.login?.username === identityTokenUser) {
      const form = { ...query, grant_type: "refresh_token", client_id: "slipway", refresh_token: this.login.password };
      const body = Buffer.from(new URLSearchParams(form).toString());
      return { method: "POST", url, body, headers: { "content-type": "application/x-www-form-urlencoded" } };
    }
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
    return { method: "GET", url, headers: { authorization: this.#basic() } };
  }
}

import { causeOf, type Context, describeIssues, Failure, jsonOf, retry } from "@slipway/core";
import type * as z from "zod";
import {
  discoveryPath,
  discoverySchema,
  type Download,
  downloadSchema,
  type ListedVersion,
  versionsSchema,
} from "./documents.ts";
import type { Address, Platform } from "../names.ts";

export class RegistryError extends Failure {
  /** 0 if there was no answer, and 200 if the answer makes no sense. */
  readonly status: number;
  readonly url: string;

  constructor(url: URL, status: number, what: string, fix?: string) {
    // Without the query, which in a presigned URL is a credential.
    super({ message: `${url.origin}${url.pathname} ${what}.`, fix });
    this.status = status;
    this.url = url.origin + url.pathname;
  }
}

const silenceMs = 30_000;

/** Asks a registry what Terraform would, in the same way. */
export class RegistryClient {
  readonly #context: Context;
  readonly address: Address;
  readonly #findToken: () => Promise<string | undefined>;
  #token: Promise<string | undefined> | undefined;
  #base: Promise<URL> | undefined;

  constructor(context: Context, address: Address, findToken: () => Promise<string | undefined>) {
    this.#context = context;
    this.address = address;
    this.#findToken = findToken;
  }

  /** The provider's own folder of the service that discovery names. */
  discover(): Promise<URL> {
    // A failure is not kept: the first publish creates the document.
    return (this.#base ??= this.#discover().catch((error: unknown) => {
      this.#base = undefined;
      throw error;
    }));
  }

  async versions(): Promise<ListedVersion[]> {
    return (await this.#document(new URL("versions", await this.discover()), versionsSchema)).data.versions ?? [];
  }

  /** Its URLs are resolved. */
  async download(version: string, { os, arch }: Platform): Promise<Download> {
    const url = new URL([version, "download", os, arch].map(encodeURIComponent).join("/"), await this.discover());
    const { data, response } = await this.#document(url, downloadSchema);
    const resolve = (link: string): string => {
      const resolved = URL.parse(link, response.url);
      if (!resolved || !/^https?:$/.test(resolved.protocol))
        throw new RegistryError(url, 200, "has a link that is not an HTTP URL");
      return resolved.href;
    };
    return {
      ...data,
      download_url: resolve(data.download_url),
      shasums_url: resolve(data.shasums_url),
      shasums_signature_url: resolve(data.shasums_signature_url),
    };
  }

  async bytes(url: string): Promise<Buffer> {
    return this.read(url, async (body) => Buffer.concat(await Array.fromAsync(body)));
  }

  /** Files get no token, as with Terraform. `consume` may be called again after a broken transfer. */
  read<T>(
    url: string | URL,
    consume: (body: AsyncIterable<Uint8Array>, response: Response) => Promise<T>,
    headers = {},
  ): Promise<T> {
    const target = new URL(url);
    const when = (error: unknown): boolean =>
      error instanceof RegistryError &&
      (error.status >= 500 || error.status === 429 || /reset|closed|terminated/i.test(error.message));
    return retry(this.#context, { attempts: 4, firstDelayMs: 200, when }, async () => {
      const silence = new AbortController();
      const timer = setTimeout(() => {
        silence.abort(new Error(`no answer in ${silenceMs / 1000} s`));
      }, silenceMs);
      try {
        const response = await fetch(target, {
          headers,
          signal: AbortSignal.any([this.#context.signal, silence.signal]),
        });
        if (!response.ok) {
          await response.body?.cancel();
          throw new RegistryError(
            target,
            response.status,
            `answers ${response.status}`,
            [401, 403].includes(response.status) ? this.#tokenAdvice : undefined,
          );
        }
        return await consume(watched(response, timer), response);
      } catch (error) {
        if (error instanceof Failure) throw error;
        const cause = causeOf(error);
        const fix = /certificate/i.test(cause)
          ? "For a private CA, set NODE_EXTRA_CA_CERTS."
          : "Check that the host serves HTTPS, and that this machine has a route to it.";
        throw new RegistryError(target, 0, `cannot be reached: ${cause.trim()}`, fix);
      } finally {
        clearTimeout(timer);
      }
    });
  }

  get #tokenAdvice(): string {
    const { host } = this.address;
    return `Check that it is public, or give a valid token in TF_TOKEN_${host.replaceAll("-", "__").replaceAll(".", "_")} or with terraform login.`;
  }

  async #discover(): Promise<URL> {
    const { host, namespace, type } = this.address;
    const url = new URL(`https://${host}/${discoveryPath}`);
    const { data, response } = await this.#document(url, discoverySchema);
    const contentType = response.headers.get("content-type") ?? "nothing";
    if (!/^application\/json\s*(;|$)/i.test(contentType))
      throw new RegistryError(url, 200, `is served as ${contentType}, and clients take only application/json`);
    const base = data["providers.v1"]?.endsWith("/") ? URL.parse(data["providers.v1"], response.url) : undefined;
    if (!base) throw new RegistryError(url, 200, "has no providers.v1 that ends in /");
    return new URL(`${namespace}/${type}/`, base);
  }

  async #document<T>(url: URL, schema: z.ZodType<T>): Promise<{ data: T; response: Response }> {
    const token = await (this.#token ??= this.#findToken());
    const consume = async (
      body: AsyncIterable<Uint8Array>,
      response: Response,
    ): Promise<{ data: T; response: Response }> => {
      const json = jsonOf(Buffer.concat(await Array.fromAsync(body)).toString());
      const parsed = schema.safeParse(json);
      if (!parsed.success)
        throw new RegistryError(
          url,
          200,
          json === undefined ? "is not JSON" : `is malformed: ${describeIssues(parsed.error)}`,
        );
      return { data: parsed.data, response };
    };
    return this.read(url, consume, token ? { authorization: `Bearer ${token}` } : {});
  }
}

async function* watched(response: Response, timer: NodeJS.Timeout): AsyncGenerator<Uint8Array> {
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    timer.refresh();
    yield chunk;
  }
}

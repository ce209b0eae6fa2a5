import { causeOf, type Context, Failure, isRecord, jsonOf, retry, UsageError } from "@slipway/core";
import * as z from "zod";

export class ForgeError extends Failure {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

const userSchema = z.object({ id: z.number(), type: z.string().optional() });
const commentSchema = z.object({
  id: z.number(),
  body: z.string().nullish(),
  html_url: z.string(),
  user: userSchema.nullish(),
});
const pullSchema = z.object({ html_url: z.string(), head: z.object({ ref: z.string() }) });
const timeoutMs = 30_000;

/** The workflow's repository, through the few REST calls that GitHub, Gitea and Forgejo share. */
export class Forge {
  readonly #context: Context;
  readonly #api: string;
  readonly #repository: string;
  readonly #token: string;

  constructor(context: Context, token: string) {
    const { GITHUB_API_URL: api, GITHUB_REPOSITORY: repository } = context.env;
    if (!api || !repository)
      throw new UsageError("GITHUB_API_URL and GITHUB_REPOSITORY are not set, as they are in a workflow.");
    this.#context = context;
    this.#api = api.replace(/\/$/, "");
    this.#repository = `/repos/${repository}`;
    this.#token = token;
  }

  /** Edits the comment that starts with the marker, or adds one. Returns its URL. */
  upsertComment(number: number, marker: string, text: string): Promise<string> {
    const body = { body: `${marker}\n${text}` };
    return this.#patiently([], async () => {
      const marked = (await this.#all(`${this.#repository}/issues/${number}/comments`, commentSchema)).filter((one) =>
        one.body?.startsWith(marker),
      );
      const self = marked.length > 0 ? await this.#self() : undefined;
      // Anyone can write the marker. A workflow's token has no user: it writes as a bot, or on Gitea with a negative id.
      const own = marked.find(({ user }) =>
        self === undefined ? user?.type === "Bot" || (user?.id ?? 0) < 0 : user?.id === self,
      );
      const [method, path] = own ? ["PATCH", `issues/comments/${own.id}`] : ["POST", `issues/${number}/comments`];
      return commentSchema.parse((await this.#send(method, `${this.#repository}/${path}`, body)).data).html_url;
    });
  }

  /** Opens a pull request, unless its branch has an open one. Returns its URL. */
  openPullRequest(request: { head: string; base: string; title: string; body: string }): Promise<string> {
    // Gitea learns of a pushed branch a moment later, and answers 404 until then.
    return this.#patiently([404], async () => {
      const open = (await this.#all(`${this.#repository}/pulls`, pullSchema)).find(
        ({ head }) => head.ref === request.head,
      );
      return (open ?? pullSchema.parse((await this.#send("POST", `${this.#repository}/pulls`, request)).data)).html_url;
    });
  }

  async #self(): Promise<number | undefined> {
    try {
      return userSchema.parse((await this.#send("GET", "/user")).data).id;
    } catch (error) {
      if (error instanceof ForgeError && error.status >= 400 && error.status < 500) return undefined;
      throw error;
    }
  }

  /** The whole exchange is repeated, reads included, so that a write whose answer was lost is not made twice. */
  #patiently<T>(passing: number[], exchange: () => Promise<T>): Promise<T> {
    const when = (error: unknown): boolean =>
      error instanceof ForgeError && ([0, ...passing].includes(error.status) || error.status >= 500);
    return retry(this.#context, { attempts: 5, firstDelayMs: 500, when }, exchange);
  }

  /** Gitea ignores paging for comments, so only its Link header says whether there are more. */
  async #all<T>(path: string, schema: z.ZodType<T>): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1; ; page++) {
      const { data, hasNext } = await this.#send("GET", `${path}?per_page=100&page=${page}`);
      items.push(...z.array(schema).parse(data));
      if (!hasNext) return items;
    }
  }

  async #send(method: string, path: string, body?: object): Promise<{ data: unknown; hasNext: boolean }> {
    const headers = {
      authorization: `token ${this.#token}`,
      "content-type": "application/json",
      accept: "application/json",
      "user-agent": "slipway",
    };
    const signal = AbortSignal.any([this.#context.signal, AbortSignal.timeout(timeoutMs)]);
    let response: Response;
    let data: unknown;
    try {
      response = await fetch(this.#api + path, { method, headers, body: JSON.stringify(body), signal });
      data = jsonOf(await response.text());
    } catch (error) {
      throw new ForgeError(0, `${this.#api} cannot be reached: ${causeOf(error)}.`);
    }
    if (!response.ok)
      throw new ForgeError(
        response.status,
        `${method} ${path} was answered with ${response.status}${isRecord(data) ? `: ${String(data.message)}` : ""}.`,
      );
    return { data, hasNext: response.headers.get("link")?.includes('rel="next"') ?? false };
  }
}

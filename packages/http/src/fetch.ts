import type { HttpRequest, HttpResponse } from "./messages.ts";

export type Fetch = (
  url: string,
  init: { method: string; headers: Record<string, string>; body?: string },
) => Promise<Response>;

/** For a library that takes its own `fetch` function, such as Octokit. */
export function createFetch(send: (request: HttpRequest) => Promise<HttpResponse>): Fetch {
  return async (url, { method, headers, body }) => {
    const response = await send({ method, url: new URL(url), headers, body });
    return new Response(response.body.length > 0 ? new Uint8Array(response.body) : null, {
      status: response.status,
      headers: response.headers as Record<string, string>,
    });
  };
}

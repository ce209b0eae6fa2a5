import { type Context, Failure, jsonOf, UsageError } from "@slipway/core";
import { HttpClient } from "./client.ts";
import { expectSuccess } from "./messages.ts";
import { retryRequest } from "./transient.ts";

/** Gives a new OIDC token of the workflow's job at each call, because a token lasts only minutes. */
export type IdTokenSource = () => Promise<string>;

/** `input` is the name of the input that asks for OIDC. No request is made yet. */
export function openIdTokenSource(context: Context, input: string, audience: string): IdTokenSource {
  const { ACTIONS_ID_TOKEN_REQUEST_URL: address = "", ACTIONS_ID_TOKEN_REQUEST_TOKEN: secret } = context.env;
  const url = URL.parse(address);
  if (!url || !secret)
    throw new UsageError({
      message: `\`${input}\` is set, but this job cannot get an OIDC token.`,
      fix: "Give the job the permission `id-token: write`. A terminal, Gitea and a pull request from a fork have no OIDC.",
    });
  url.searchParams.set("audience", audience);
  const client = new HttpClient(context, { reachable: url });
  return async () => {
    const { body } = await retryRequest(context, { attempts: 5, firstDelayMs: 500 }, async () =>
      expectSuccess(await client.send({ method: "GET", url, headers: { authorization: `Bearer ${secret}` } })),
    );
    const { value } = Object(jsonOf(body.toString())) as { value?: unknown };
    if (typeof value !== "string") throw new Failure(`${url.host} did not answer with an OIDC token.`);
    context.conceal(value);
    return value;
  };
}

import { ask, type Context, jsonOf } from "@slipway/core";
import * as z from "zod";
import type { Login } from "./login.ts";

const loginSchema = z.object({ Username: z.string(), Secret: z.string().min(1) });
const timeoutMs = 10_000;

/** `undefined` if the helper is missing, fails or hangs. Its output is secret, so none of it is shown. */
function askHelper(context: Context, helper: string, verb: string, input = ""): Promise<unknown> {
  const program = `docker-credential-${helper}`;
  return ask(context, { program, args: [verb], input, credentials: ["aws"], timeoutMs }).then(jsonOf, () => undefined);
}

export async function getLoginFromHelper(context: Context, helper: string, key: string): Promise<Login | undefined> {
  const found = loginSchema.safeParse(await askHelper(context, helper, "get", key)).data;
  return found && { username: found.Username, password: found.Secret };
}

export async function listRegistriesInHelper(context: Context, helper: string): Promise<string[]> {
  return Object.keys(z.record(z.string(), z.unknown()).safeParse(await askHelper(context, helper, "list")).data ?? {});
}

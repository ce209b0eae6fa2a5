import { execFile } from "node:child_process";
import { childEnvironment, type Context, jsonOf } from "@slipway/core";
import * as z from "zod";
import type { Login } from "./login.ts";

const loginSchema = z.object({ Username: z.string(), Secret: z.string().min(1) });
const patienceMs = 10_000;

/** `undefined` if the helper is missing, fails or hangs. Its output is secret, so none of it is shown. */
function askHelper(context: Context, helper: string, verb: string, input = ""): Promise<unknown> {
  const options = { env: childEnvironment(context.env, ["aws"]), signal: context.signal, timeout: patienceMs };
  return new Promise((resolve) => {
    execFile(`docker-credential-${helper}`, [verb], { ...options, killSignal: "SIGKILL" }, (error, stdout) => {
      resolve(error ? undefined : jsonOf(stdout));
    })
      .stdin?.on("error", () => undefined)
      .end(input);
  }).catch(() => undefined);
}

export async function loginInHelper(context: Context, helper: string, key: string): Promise<Login | undefined> {
  const found = loginSchema.safeParse(await askHelper(context, helper, "get", key)).data;
  return found && { username: found.Username, password: found.Secret };
}

export async function registriesInHelper(context: Context, helper: string): Promise<string[]> {
  return Object.keys(z.record(z.string(), z.unknown()).safeParse(await askHelper(context, helper, "list")).data ?? {});
}

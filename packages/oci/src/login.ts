import { type Context, UsageError } from "@slipway/core";

export interface Login {
  username: string;
  password: string;
}

/** The user name and the password must be set together. `prefix` is the start of the two inputs' names. */
export function loginFrom(
  prefix: string,
  username: string | undefined,
  password: string | undefined,
): Login | undefined {
  if (username !== undefined && password !== undefined) return { username, password };
  if (username === undefined && password === undefined) return undefined;
  const [given, lacking] = username === undefined ? ["password", "username"] : ["username", "password"];
  throw new UsageError({
    message: `\`${prefix}-${given}\` is set, but \`${prefix}-${lacking}\` is not.`,
    fix: "Set both. A pull request from a fork gets no secrets.",
  });
}

/** As in HTTP Basic authentication, and in the `auth` field of a Docker config. */
export function encodeLogin(context: Pick<Context, "conceal">, { username, password }: Login): string {
  const encoded = Buffer.from(`${username}:${password}`).toString("base64");
  context.conceal(encoded);
  return encoded;
}

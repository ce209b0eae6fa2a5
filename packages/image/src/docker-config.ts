import { mkdir, symlink, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { type Context, type Environment, kindOfPath, parseJson, readText } from "@slipway/core";
import * as z from "zod";
import { encodeLogin, type Login } from "./login.ts";
import { authKey } from "./reference.ts";

const configSchema = z.looseObject({
  auths: z.record(z.string(), z.unknown()).nullish(),
  cliPluginsExtraDirs: z.array(z.string()).nullish(),
});

/** The variables that point Docker at a private copy of the user's config, with this login and no credential helper. */
export async function privateDockerConfig(
  context: Context,
  registry: string,
  login: Login | undefined,
): Promise<Environment> {
  const home = context.env.DOCKER_CONFIG || join(homedir(), ".docker");
  const file = join(home, "config.json");
  const theirs = kindOfPath(file) ? parseJson(await readText(file), configSchema, file) : {};
  const ours = {
    ...theirs,
    ...(login && {
      credsStore: undefined,
      credHelpers: undefined,
      auths: { ...theirs.auths, [authKey(registry)]: { auth: encodeLogin(context, login) } },
    }),
    // conda and Homebrew put docker-buildx on PATH, where Docker does not look for plugins.
    cliPluginsExtraDirs: [
      ...(theirs.cliPluginsExtraDirs ?? []),
      join(home, "cli-plugins"),
      ...(context.env.PATH ?? "").split(delimiter).filter((folder) => kindOfPath(join(folder, "docker-buildx"))),
    ],
  };

  const folder = join(context.scratch, "docker");
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, "config.json"), JSON.stringify(ours), { mode: 0o600, flag: "wx" });
  for (const name of ["contexts", "buildx"]) {
    if (kindOfPath(join(home, name))) await symlink(join(home, name), join(folder, name));
  }
  return { DOCKER_CONFIG: folder };
}

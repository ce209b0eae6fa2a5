import { randomBytes } from "node:crypto";
import { cp, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execute } from "../sandbox/processes.ts";

export interface Team {
  repository: string;
  secrets: Record<string, string>;
  vars: Record<string, string>;
}

/** For `port-forward`: the sandbox has no ingress. */
export const apiForward = "SAMPLE_ENDPOINT=http://operator:8080";

export async function commitAll(repository: string, message: string): Promise<void> {
  await execute("git", ["add", "--all"], { cwd: repository });
  await execute(
    "git",
    [
      "-c",
      "user.name=Sample",
      "-c",
      "user.email=sample@slipway.test",
      "commit",
      "--quiet",
      "--allow-empty",
      "--message",
      message,
    ],
    { cwd: repository },
  );
}

/** Gives a copy its own API group, namespace, image and provider, so that several can ship in one sandbox. */
async function rename(repository: string, name: string): Promise<void> {
  const own = (text: string): string =>
    text.replace(/\bsample(?=\.slipway\.test|\/operator)|(?<=(namespace|name): )sample$|(?<=:8443\/)slipway/gm, name);
  for (const entry of await readdir(repository, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const file = join(entry.parentPath, entry.name);
    const text = await readFile(file, "utf8");
    await rm(file);
    await writeFile(join(entry.parentPath, own(entry.name)), own(text));
  }
}

/** A git repository that holds the sample. */
export async function copySample(name = "sample"): Promise<string> {
  const repository = await mkdtemp(join(tmpdir(), "sample-"));
  await cp(join(import.meta.dirname, "../sample"), repository, { recursive: true });
  if (name !== "sample") await rename(repository, name);
  await execute("git", ["init", "--quiet", "--initial-branch=main"], { cwd: repository });
  await commitAll(repository, "Start");
  return repository;
}

/** What a team has before its first release: a repository, a signing key, the API's token in the cluster, and CI secrets. */
export async function setUpTeam(slipway: string, name = "sample"): Promise<Team> {
  const { env } = process;
  const folder = await mkdtemp(join(tmpdir(), "team-"));
  const [token, passphrase] = [randomBytes(16).toString("hex"), randomBytes(16).toString("hex")];
  await execute("node", [join(slipway, "bin/slipway.js"), "keygen", "--key-directory", folder], {
    env: { ...env, SLIPWAY_GPG_PASSPHRASE: passphrase },
  });
  await writeFile(join(folder, "token"), token, { mode: 0o600 });
  await execute("kubectl", ["create", "namespace", name]);
  await execute("kubectl", [
    "create",
    "secret",
    "generic",
    "sample-api",
    `--namespace=${name}`,
    `--from-file=${join(folder, "token")}`,
  ]);

  return {
    repository: await copySample(name),
    secrets: {
      KUBECONFIG: await readFile(env.KUBECONFIG ?? "", "utf8"),
      REGISTRY_PASSWORD: env.SANDBOX_REGISTRY_PASSWORD ?? "",
      GPG_PRIVATE_KEY: await readFile(join(folder, "signing-key.private.asc"), "utf8"),
      GPG_PASSPHRASE: passphrase,
      S3CFG: `[default]\naccess_key = ${env.AWS_ACCESS_KEY_ID ?? ""}\nsecret_key = ${env.AWS_SECRET_ACCESS_KEY ?? ""}\n`,
      SAMPLE_TOKEN: token,
    },
    vars: { REGISTRY_USERNAME: env.SANDBOX_REGISTRY_USERNAME ?? "" },
  };
}

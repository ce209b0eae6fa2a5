import { join } from "node:path";
import { folderWith, must, unique } from "./programs.ts";

export const registry = process.env.SANDBOX_REGISTRY;
export const account = {
  username: process.env.SANDBOX_REGISTRY_USERNAME,
  password: process.env.SANDBOX_REGISTRY_PASSWORD,
};
export const login = { SLIPWAY_REGISTRY_USERNAME: account.username, SLIPWAY_REGISTRY_PASSWORD: account.password };

export const newImage = (host = registry) => `${host}/${unique("project")}/operator`;

export const auths = (host, { username, password } = account) => ({
  [host]: { auth: btoa(`${username}:${password}`) },
});

/** The variable that names a new Docker config folder. */
export const dockerConfig = (config) => ({ DOCKER_CONFIG: folderWith({ "config.json": JSON.stringify(config) }) });

/** crane is the independent witness of what a registry holds. */
export const crane = (...args) => must("crane", args, { env: dockerConfig({ auths: auths(registry) }) });
export const configOf = async (image, platform = "all") =>
  JSON.parse(await crane("config", `--platform=${platform}`, image));
export const tagsOf = async (image) => (await crane("ls", image)).split("\n").sort();

/** A base image that needs the registry's login, with one file, for amd64 and arm64. */
export async function pushBase() {
  const [image, folder] = [newImage(), folderWith({ base: unique("base") })];
  await must("tar", ["-cf", "layer.tar", "base"], { cwd: folder });
  await crane("append", "--oci-empty-base", `--new_layer=${join(folder, "layer.tar")}`, `--new_tag=${image}:layer`);
  for (const architecture of ["amd64", "arm64"])
    await crane("mutate", `${image}:layer`, `--set-platform=linux/${architecture}`, `--tag=${image}:${architecture}`);
  await crane("index", "append", `--manifest=${image}:amd64`, `--manifest=${image}:arm64`, `--tag=${image}:1`);
  return `${image}:1`;
}

export const goProgram = (word) => `package main\n\nfunc main() { println("${word}") }\n`;

/** The smallest project that ko builds. */
export const koProject = (base, files = {}) =>
  folderWith({
    "slipway.yaml": "builder: ko\n",
    ".ko.yaml": `defaultBaseImage: ${base}\n`,
    "go.mod": "module example.com/operator\n\ngo 1.24\n",
    "cmd/main.go": goProgram("one"),
    ...files,
  });

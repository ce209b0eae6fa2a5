import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { newNamespace } from "./cluster.ts";
import { account, crane } from "./images.ts";
import { folderWith, must, root } from "./programs.ts";

async function pushFile(reference, cwd, file) {
  await must("tar", ["-cf", "layer.tar", file], { cwd });
  await crane(
    "append",
    `--base=${process.env.SANDBOX_MIRROR}/library/pause:1`,
    `--new_layer=${join(cwd, "layer.tar")}`,
    `--new_tag=${reference}`,
  );
}

/** It pauses, and has /busybox for a container that names a command. */
export async function pushBusybox(reference) {
  const cwd = folderWith();
  copyFileSync(join(root, ".cache/debian/bin/busybox"), join(cwd, "busybox"));
  await pushFile(reference, cwd, "busybox");
}

/** It has test/fixtures/webhooks as /webhooks. */
export async function pushWebhookServer(reference) {
  const cwd = folderWith();
  const source = join(root, "test/fixtures/webhooks/main.go");
  await must("go", ["build", "-trimpath", "-ldflags=-s -w", "-o", "webhooks", source], {
    cwd,
    env: { CGO_ENABLED: "0" },
  });
  await pushFile(reference, cwd, "webhooks");
}

export const pullInputs = { "pull-secret": "auth", "pull-username": account.username };
export const pullEnv = { SLIPWAY_PULL_PASSWORD: account.password };

/** A new namespace whose deploys can pull from the sandbox's registry. */
export async function pullingNamespace() {
  const namespace = await newNamespace();
  const deploy = (objects, inputs, env) =>
    namespace.deploy(objects, { ...pullInputs, ...inputs }, { env: { ...pullEnv, ...env } });
  return { ...namespace, deploy, anonymously: namespace.deploy };
}

export const actionsOf = ({ outputs }) =>
  Object.fromEntries(outputs.objects.map(({ kind, name, action }) => [`${kind}/${name}`, action]));

// Starts the sandbox's servers, runs a command beside them, and stops them.
// usage: serve.ts with-node|without-node COMMAND...    (with-node only inside the namespaces of isolate.ts)
import { type ChildProcess, spawn } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createCertificates } from "./certificates.ts";
import { startControlPlane } from "./control-plane.ts";
import { nodeAddress, startEngines, startKubelet, startKubeProxy } from "./node.ts";
import { execute, exitStatus, freePort, onInterrupt, Site, until } from "./processes.ts";
import { startRegistry } from "./registry.ts";
import { startStore } from "./store.ts";

const [mode, program = "", ...args] = process.argv.slice(2);
const withNode = mode === "with-node";
const site = new Site(await mkdtemp(join(withNode ? "/run" : tmpdir(), "sandbox-")));

let command: ChildProcess | undefined;
onInterrupt((status, signal) => {
  if (!command) void end(status);
  // A terminal sends Ctrl-C to the command itself.
  else if (signal !== "SIGINT") command.kill(signal);
});

try {
  await leaveUserSettings();
  const env = { ...process.env, ...(await startServers()) };
  console.error(`The sandbox is up after ${process.uptime().toFixed(1)} s. Its logs are in ${site.folder}.`);
  command = spawn(program, args, { env, stdio: "inherit" });
  await end(await exitStatus(command));
} catch (error) {
  console.error(command ? `slipway: cannot run ${program}: ${String(error)}` : error);
  await end(command ? 127 : 1);
}

async function end(status: number): Promise<void> {
  // With a node, the end of the namespaces takes every process and file.
  if (!withNode) {
    await site.stop();
    await rm(site.folder, { recursive: true, force: true });
  }
  process.exit(status);
}

/** Nothing inside may read the user's logins, or write to their home. Only Go's caches are shared. */
async function leaveUserSettings(): Promise<void> {
  const go = JSON.parse((await execute("go", ["env", "-json", "GOCACHE", "GOMODCACHE"])).stdout) as Record<
    string,
    string
  >;
  for (const name of Object.keys(process.env)) {
    if (/^(AWS|TF|DOCKER|BUILDX|XDG|SLIPWAY|GITHUB|RUNNER|INPUT)_|_proxy$/i.test(name))
      Reflect.deleteProperty(process.env, name);
  }
  const [HOME, TMPDIR] = [site.path("home"), site.path("tmp")];
  await Promise.all([mkdir(HOME), mkdir(TMPDIR)]);
  await writeFile(join(HOME, ".terraformrc"), "disable_checkpoint = true\n");
  Object.assign(process.env, go, { HOME, TMPDIR, GOPROXY: "off", AWS_EC2_METADATA_DISABLED: "true" });
}

async function startServers(): Promise<Record<string, string>> {
  const port = async (usual: number): Promise<number> => (withNode ? usual : freePort());
  const certificates = await createCertificates(site);
  const cluster = async (): Promise<Record<string, string>> => {
    const plane = await startControlPlane(site, certificates, withNode ? nodeAddress : "127.0.0.1", await port(443));
    if (withNode) await Promise.all([startKubelet(site, plane.kubeconfig), startKubeProxy(site, plane.kubeconfig)]);
    await until("the controller manager", () => plane.serves("/api/v1/namespaces/default/serviceaccounts/default"));
    return { KUBECONFIG: plane.kubeconfig };
  };
  const variables = await Promise.all([
    cluster(),
    startRegistry(site, await port(5000)),
    startStore(site, certificates, { s3: await port(9000), front: await port(8443) }),
    ...(withNode ? [startEngines(site)] : []),
  ]);
  const own = { SSL_CERT_FILE: certificates.ca, NODE_EXTRA_CA_CERTS: certificates.ca, SANDBOX_DIRECTORY: site.folder };
  return Object.fromEntries([own, ...variables].flatMap((some) => Object.entries(some)));
}

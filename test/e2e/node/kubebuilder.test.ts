// kubebuilder's own project, through its first releases. Each test builds on the one before.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { commitAll } from "../../demo/team.ts";
import { until } from "../../sandbox/processes.ts";
import { startCertManager } from "../support/cert-manager.ts";
import { kubectl, manifest } from "../support/cluster.ts";
import { login, newImage } from "../support/images.ts";
import { pullEnv, pullInputs } from "../support/pod-images.ts";
import { edit, folderWith, must, root, ship, slipway, succeeds } from "../support/programs.ts";

const [cwd, namespace] = [folderWith(), "guestbook-system"];
const [main, webhook] = ["cmd/main.go", "internal/webhook/v1/guestbook_webhook.go"].map((file) => join(cwd, file));
let stopCertManager, offline;

beforeAll(async () => {
  // The installer has scaffolded it once, so every module is in Go's cache.
  offline = { GOPROXY: `file://${await must("go", ["env", "GOMODCACHE"])}/cache/download`, GOSUMDB: "off" };
  await must(join(root, "test/sandbox/scaffold-kubebuilder"), [cwd], { env: offline });
  await must("git", ["init", "--quiet", "--initial-branch=main"], { cwd });
  edit(join(cwd, "Dockerfile"), /BASE_IMAGE=golang:\S+/, "BASE_IMAGE=golang-kubebuilder:1.26");
  edit(join(cwd, "Dockerfile"), /FROM gcr.io\/distroless\S+/, "FROM scratch");
  await ship("init", { actions: "OWNER/slipway@v1", image: newImage() }, { cwd });
  stopCertManager = await startCertManager(namespace);
});
afterAll(() => stopCertManager?.());

async function release(message, inputs) {
  await commitAll(cwd, message);
  return slipway("pipeline", { ...pullInputs, ...inputs }, { cwd, env: { ...offline, ...login, ...pullEnv } });
}

const guestbook = (name, version = "v1") =>
  manifest({ apiVersion: `webapp.example.com/${version}`, kind: "Guestbook", metadata: { name, namespace }, spec: {} });
const create = (...args) => kubectl(["create", "--filename=-"], guestbook(...args));
const here = (...args) => kubectl([`--namespace=${namespace}`, ...args]);
const runningImage = () => here("get", "deployment", "--output=jsonpath={..containers[0].image}");

test("it shows no drift", async () => {
  expect((await ship("crd-generate", { check: true }, { cwd, env: offline })).outputs.changed).toBe(false);
});

test("it is installed, and all three webhooks answer as soon as the pipeline has ended", async () => {
  const { stderr, outputs } = await succeeds(release("Scaffold"));
  await create("first", "v2");
  expect(await here("get", "guestbooks.v1.webapp.example.com", "--output=name")).toContain("first");
  expect(await here("logs", "deployment/guestbook-controller-manager")).toMatch(
    /Defaulting for Guestbook[^]*Validation for Guestbook/,
  );

  expect(stderr).toContain("has not been injected");
  expect(stderr.match(/The (conversion )?webhook .* answers\./g)).toHaveLength(3);
  expect(stderr).not.toContain("warning");
  expect(await runningImage()).toBe(outputs["image-ref"]);
  expect(await must("git", ["status", "--porcelain"], { cwd })).toBe("");
});

test("it is upgraded, and the new rule holds as soon as the pipeline has ended", async () => {
  const rule = '\tif obj.Name == "banned" {\n\t\treturn nil, context.Canceled\n\t}\n';
  edit(webhook, /func .* ValidateCreate\(.*\n/, `$&${rule}`);
  const { outputs } = await succeeds(release("Ban a name"));
  await expect(create("banned")).rejects.toThrow("denied the request");
  expect(outputs.objects.filter(({ action }) => action !== "unchanged")).toMatchObject([{ kind: "Deployment" }]);
});

test("a bad image is rolled back, and the webhooks go on answering", async () => {
  const before = await runningImage();
  edit(main, "func main() {\n", "$&\tos.Exit(3)\n");
  const { status, stderr } = await release("Crash");
  expect([status, stderr]).toEqual([1, expect.stringMatching(/exit code 3[^]*The previous revision was restored/)]);
  expect(await runningImage()).toBe(before);
  await create("second");
});

test("with the bad image alone in the cluster, the next release mends it", async () => {
  expect((await release("Crash again", { rollback: false })).status).toBe(1);
  const ready = await here("get", "replicasets", "--output=jsonpath={.items[?(@.status.readyReplicas)].metadata.name}");
  await here("delete", "replicaset", ready);
  await until("the webhooks to be down", () =>
    kubectl(["create", "--dry-run=server", "--filename=-"], guestbook("third")).then(
      () => false,
      () => true,
    ),
  );

  edit(main, "\tos.Exit(3)\n", "\t// Mended.\n");
  await succeeds(release("Mend", { "dry-run": true }));
  const { outputs } = await succeeds(release("Mend"));
  await create("third", "v2");
  expect(await runningImage()).toBe(outputs["image-ref"]);
  expect(readFileSync(join(cwd, "slipway.yaml"), "utf8")).not.toContain("crds:");
});

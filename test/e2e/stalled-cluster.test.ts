import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { expect, test } from "vitest";
import { newNamespace, workload } from "./support/cluster.ts";
import { listen } from "./support/proxy.ts";

/** Deploys through a relay that stops forwarding once the log matches `stallAt`. Also returns the seconds from then on. */
async function deployUntilStall(namespace, objects, stallAt) {
  let stalledSince;
  const relay = createServer((client) => {
    const server = connect(443, "127.0.0.1").on("error", () => client.destroy());
    client.on("data", (data) => stalledSince ?? server.write(data));
    server.pipe(client.on("error", () => undefined).on("close", () => server.destroy()));
  });
  const config = readFileSync(process.env.KUBECONFIG, "utf8").replace(":443", `:${await listen(relay)}`);
  const onStart = (child) =>
    child.stderr.on("data", (text) => {
      if (stallAt.test(text)) stalledSince ??= performance.now();
    });
  const ran = await namespace.deploy(
    objects,
    { "rollout-timeout": 5 },
    { env: { SLIPWAY_KUBECONFIG: config }, onStart },
  );
  return { ...ran, seconds: (performance.now() - stalledSince) / 1000 };
}

/** No node has this label, so the pods never start. */
const pod = { nodeSelector: { absent: "true" } };

test("a rollout and its rollback end in time when the API server stalls", async () => {
  const namespace = await newNamespace();
  const all = (replicas) =>
    Array.from({ length: 15 }, (_, index) => workload({}, { name: `app-${index}`, replicas, pod }));
  expect(await namespace.deploy(all(0))).toMatchObject({ status: 0 });
  const { status, stderr, seconds } = await deployUntilStall(namespace, all(1), /: (its controller|0 of 1)/);
  expect(status).toBe(1);
  expect(stderr).toMatch(/did not roll out in 5 s \(The cluster at \S+ cannot be reached[^]*could not be restored/);
  expect(seconds).toBeLessThan(25);
});

test("the wait for a Job ends in time when the API server stalls", async () => {
  const { template } = workload({}, { pod: { ...pod, restartPolicy: "Never" } }).spec;
  const job = { apiVersion: "batch/v1", kind: "Job", metadata: { name: "migrate" }, spec: { template } };
  const { status, stderr, seconds } = await deployUntilStall(await newNamespace(), [job], /migrate/);
  expect(status).toBe(1);
  expect(stderr).toMatch(/job\S*\/migrate\S* .*did not end in 5 s: The cluster at \S+ cannot be reached/);
  expect(seconds).toBeLessThan(25);
});

import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { S3Client } from "@aws-sdk/client-s3";
import { expect, test } from "vitest";
import { faultProxy } from "./support/proxy.ts";
import { key, newKey, newRegistry, releaseOf } from "./support/registry.ts";

const minio = process.env.AWS_ENDPOINT_URL;
const s3Error = (outgoing, status, code) =>
  outgoing.writeHead(status).end(`<Error><Code>${code}</Code><Message>Injected</Message></Error>`);

/** Re-signs each request, so that `change` may alter headers that the signature covers. */
async function rewritingProxy(change) {
  const signer = await new S3Client({ region: "us-east-1" }).config.signer();
  return faultProxy(minio, async (incoming, outgoing, forward) => {
    if (await change(incoming, outgoing)) return;
    const { pathname: path, searchParams } = new URL(incoming.url, minio);
    const headers = Object.fromEntries(
      Object.entries(incoming.headers).filter(([name]) => !/^(authorization|connection)$/.test(name)),
    );
    const signed = await signer.sign({
      method: incoming.method,
      path,
      query: Object.fromEntries(searchParams),
      headers,
    });
    incoming.headers = signed.headers;
    await forward.andReply();
  });
}

test("killed after any request, a publish never lists what cannot be installed, and a re-run finishes it", async () => {
  const [registry, artifacts] = [await newRegistry(), await releaseOf("1.0.0")];
  const rotated = { SLIPWAY_GPG_PRIVATE_KEY: (await newKey()).privateKey };
  let [child, left] = [undefined, 0];
  const proxy = await faultProxy(minio, async (_, outgoing, forward) => {
    if (--left > 0) return forward.andReply();
    if (left < 0) return outgoing.destroy();
    await forward();
    return child.kill("SIGKILL");
  });

  const seen = new Set();
  for (let cut = 1; ; cut++) {
    left = cut;
    await registry.remove(...(await registry.keys()));
    const { status } = await registry.publish(
      artifacts,
      { "s3-endpoint": proxy.url, verify: false },
      { onStart: (started) => (child = started) },
    );
    if (status === 0) break;
    expect(status).toBeNull();
    // A cut after a read leaves what the cut before it left.
    const state = (await registry.keys()).join();
    if (seen.has(state)) continue;
    seen.add(state);

    if ((await registry.listed()).length > 0) expect((await registry.verify()).outputs.findings).toEqual([]);
    const again = await registry.publish(artifacts, {}, { env: cut % 2 ? rotated : {} });
    expect(again.status, `cut ${cut}: ${again.stderr}`).toBe(0);
    expect(await registry.listed()).toEqual(["1.0.0"]);
  }
  // There are eleven states, but uploads run side by side, so two cuts among them can leave the same one.
  expect(seen.size).toBeGreaterThanOrEqual(8);
});

test("a listing release that was cut off midway is finished by a re-run", async () => {
  const [registry, artifacts] = [await newRegistry({ advertised: () => key.publicKey }), await releaseOf("1.0.0")];
  const proxy = await faultProxy(minio, (incoming, outgoing, forward) =>
    incoming.url.includes("linux_amd64.zip") ? s3Error(outgoing, 403, "AccessDenied") : forward.andReply(),
  );
  expect((await registry.publish(artifacts, { "s3-endpoint": proxy.url })).status).toBe(1);
  expect(await registry.publish(artifacts)).toMatchObject({ status: 0, outputs: { published: true } });
  expect((await registry.keys()).filter((name) => name.endsWith(".staged"))).toEqual([]);
});

/** Holds back the first `count` requests that match until all have come, so that they really race. */
function barrier(count, matches) {
  const { promise, resolve } = Promise.withResolvers();
  return async (incoming, _, forward) => {
    if (matches(incoming)) {
      if (--count === 0) resolve();
      await promise;
    }
    await forward.andReply();
  };
}

test("16 publishers of different versions at once all end up listed", async () => {
  const registry = await newRegistry();
  const proxy = await faultProxy(
    minio,
    barrier(16, ({ method, url }) => method === "PUT" && url.includes("/versions")),
  );
  const versions = Array.from({ length: 16 }, (_, index) => `1.${index}.0`);
  const runs = await Promise.all(
    versions.map(async (version) =>
      registry.publish(await releaseOf(version), { "s3-endpoint": proxy.url, verify: false }),
    ),
  );
  expect(runs.filter(({ status }) => status !== 0)).toEqual([]);
  expect(await registry.listed()).toEqual(versions);
  expect((await registry.verify()).outputs.findings).toEqual([]);
});

async function raceForOneVersion(registry, proxy) {
  const folders = [
    await releaseOf("1.0.0", { content: "a" }),
    await releaseOf("1.0.0", { content: "b", platforms: ["linux_amd64", "linux_arm64"] }),
  ];
  const runs = await Promise.all(folders.map((folder) => registry.publish(folder, { "s3-endpoint": proxy.url })));
  expect(runs.map(({ status }) => status).sort()).toEqual([0, 1]);
  const winner = folders[runs.findIndex(({ status }) => status === 0)];
  const zips = (await registry.keys()).filter((name) => name.endsWith(".zip"));
  expect(zips).toHaveLength(2);
  for (const zip of zips)
    expect(hash("sha256", await registry.bytes(zip))).toBe(
      hash("sha256", readFileSync(join(winner, zip.split("/").at(-1)))),
    );
}

const isClaim = ({ method, url }) => method === "PUT" && url.includes("claim");

test("of two with one version and different bytes, one wins and no file of the other's is served", async () => {
  await raceForOneVersion(await newRegistry(), await faultProxy(minio, barrier(2, isClaim)));
});

test("resets, lost answers, 409, 429 and 5xx are ridden out", async () => {
  const registry = await newRegistry();
  const faults = [
    (outgoing) => outgoing.destroy(),
    async (outgoing, forward) => outgoing.destroy(void (await forward())),
    (outgoing) => s3Error(outgoing, 409, "ConditionalRequestConflict"),
    (outgoing) => s3Error(outgoing, 429, "TooManyRequests"),
    (outgoing) => s3Error(outgoing, 503, "SlowDown"),
    (outgoing) => outgoing.writeHead(502).end("<html>Bad gateway"),
  ];
  for (const [index, fault] of faults.entries()) {
    const failed = new Set();
    const proxy = await faultProxy(minio, ({ method, url }, outgoing, forward) => {
      if (failed.has(method + url)) return forward.andReply();
      failed.add(method + url);
      return fault(outgoing, forward);
    });
    const run = await registry.publish(await releaseOf(`1.${index}.0`), { "s3-endpoint": proxy.url });
    expect(run, run.stderr).toMatchObject({ status: 0, outputs: { published: true } });
  }
  expect(await registry.listed()).toHaveLength(faults.length);
});

test("a store that refuses a quoted ETag, as Ceph does, gets it bare", async () => {
  const registry = await newRegistry();
  const proxy = await faultProxy(minio, ({ headers }, outgoing, forward) =>
    headers["if-match"]?.includes('"') ? s3Error(outgoing, 412, "PreconditionFailed") : forward.andReply(),
  );
  for (const version of ["1.0.0", "1.1.0"])
    expect((await registry.publish(await releaseOf(version), { "s3-endpoint": proxy.url })).status).toBe(0);
  expect(await registry.listed()).toEqual(["1.0.0", "1.1.0"]);
});

const dropConditions = ({ headers }) => void (delete headers["if-match"], delete headers["if-none-match"]);

test("on a store that ignores conditions, reading back finds a lost write and repeats it", async () => {
  const registry = await newRegistry();
  await registry.publish(await releaseOf("1.0.0"));
  const stale = await registry.bytes(`${registry.root}versions`);
  let stage = "before";
  const proxy = await rewritingProxy(async (incoming) => {
    dropConditions(incoming);
    if (!incoming.url.includes("/versions")) return;
    if (stage === "written") [stage] = ["lost", await registry.put(`${registry.root}versions`, stale)];
    if (stage === "before" && incoming.method === "PUT") stage = "written";
  });
  expect(await registry.publish(await releaseOf("1.1.0"), { "s3-endpoint": proxy.url })).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("ignores conditional writes"),
  });
  expect(stage).toBe("lost");
  expect(await registry.listed()).toEqual(["1.0.0", "1.1.0"]);
});

test("on such a store, a race for one version still has one winner", async () => {
  const careless = await rewritingProxy(dropConditions);
  await raceForOneVersion(await newRegistry(), await faultProxy(careless.url, barrier(2, isClaim)));
});

// The real S3 stores. Each starts when a test first asks for it, and ends with the test file. All take the sandbox's keys.
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { startCeph } from "../../sandbox/ceph.ts";
import { freePort, Site } from "../../sandbox/processes.ts";
import { isFullRun, unique } from "./programs.ts";

const owner = {
  AWS_ACCESS_KEY_ID: process.env.AWS_ACCESS_KEY_ID,
  AWS_SECRET_ACCESS_KEY: process.env.AWS_SECRET_ACCESS_KEY,
};
const newKeys = () => ({ AWS_ACCESS_KEY_ID: unique("user"), AWS_SECRET_ACCESS_KEY: randomBytes(20).toString("hex") });

function onDemand(start) {
  let site, started;
  afterAll(async () => {
    await site?.stop();
    if (site) rmSync(site.folder, { recursive: true });
  });
  return () => (started ??= start((site = new Site(mkdtempSync(join(tmpdir(), "store-"))))));
}

/** The S3 statements that allow `actions` on the keys below `prefix`, besides reading the whole bucket. */
function statements(bucket, { actions, prefix = "", deniesAcl }) {
  const arn = `arn:aws:s3:::${bucket}`;
  const Condition = { StringEquals: { "s3:x-amz-acl": "public-read" } };
  return [
    { Effect: "Allow", Action: ["s3:ListBucket"], Resource: [arn] },
    { Effect: "Allow", Action: ["s3:GetObject"], Resource: [`${arn}/*`] },
    ...(actions ? [{ Effect: "Allow", Action: actions, Resource: [`${arn}/${prefix}*`] }] : []),
    ...(deniesAcl ? [{ Effect: "Deny", Action: actions, Resource: [`${arn}/*`], Condition }] : []),
  ];
}

export const minio = {
  name: "MinIO",
  start: () => process.env.AWS_ENDPOINT_URL,
  /** The variables of credentials that have only these rights. */
  async limitedUser({ s3, inputs, endpoint }, rights) {
    const Policy = JSON.stringify({ Version: "2012-10-17", Statement: statements(inputs.bucket, rights) });
    const body = String(new URLSearchParams({ Action: "AssumeRole", Version: "2011-06-15", Policy }));
    const request = {
      method: "POST",
      path: "/",
      body,
      headers: { host: new URL(endpoint).host, "content-type": "application/x-www-form-urlencoded" },
    };
    const signed = await (await s3.config.signer()).sign(request, { signingService: "sts" });
    const answer = await (await fetch(endpoint, signed)).text();
    const [AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN] = [
      "AccessKeyId",
      "SecretAccessKey",
      "SessionToken",
    ].map((name) => new RegExp(`<${name}>(.+?)<`).exec(answer)[1]);
    return { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN };
  },
};

const createUser = ({ admin }, { AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: secret }) =>
  admin("user", "create", `--uid=${id}`, `--display-name=${id}`, `--access-key=${id}`, `--secret-key=${secret}`);

const gateway = onDemand(async (site) => {
  const started = await startCeph(site);
  await createUser(started, owner);
  return started;
});

export const ceph = {
  name: "Ceph",
  start: async () => (await gateway()).endpoint,
  admin: async (...args) => (await gateway()).admin(...args),
  async limitedUser({ s3, inputs: { bucket: Bucket } }, rights) {
    const keys = newKeys();
    await createUser(await gateway(), keys);
    const before = await s3.getBucketPolicy({ Bucket }).then(
      ({ Policy }) => JSON.parse(Policy).Statement,
      () => [],
    );
    const Principal = { AWS: [`arn:aws:iam:::user/${keys.AWS_ACCESS_KEY_ID}`] };
    const Statement = [...before, ...statements(Bucket, rights).map((one) => ({ ...one, Principal }))];
    await s3.putBucketPolicy({ Bucket, Policy: JSON.stringify({ Version: "2012-10-17", Statement }) });
    return keys;
  },
};

export const versionedCeph = { ...ceph, name: "Ceph with versioning", versioning: ["Enabled"] };
export const suspendedCeph = { ...ceph, name: "Ceph with versioning suspended", versioning: ["Enabled", "Suspended"] };
export const cephStores = isFullRun ? [ceph, versionedCeph, suspendedCeph] : [versionedCeph];

/** Those that the publish, race and repair tests run on. A race on SeaweedFS takes minutes. */
export const stores = [minio, ...cephStores];

const seaweedReader = newKeys();

export const seaweed = {
  name: "SeaweedFS",
  isAlwaysPublic: true,
  /** Its users are fixed at its start, so it has only one that may read. */
  limitedUser: () => seaweedReader,
  start: onDemand(async (site) => {
    const names = ["master", "volume", "filer", "s3"].flatMap((server) => [`${server}.port`, `${server}.port.grpc`]);
    const ports = Object.fromEntries(await Promise.all(names.map(async (name) => [name, await freePort()])));
    const identity = (name, keys, actions) => ({
      name,
      credentials: [{ accessKey: keys.AWS_ACCESS_KEY_ID, secretKey: keys.AWS_SECRET_ACCESS_KEY }],
      actions,
    });
    const identities = [
      identity("admin", owner, ["Admin"]),
      identity("reader", seaweedReader, ["Read", "List"]),
      { name: "anonymous", actions: ["Read"] },
    ];
    writeFileSync(site.path("s3.json"), JSON.stringify({ identities }));
    const endpoint = `http://127.0.0.1:${ports["s3.port"]}`;
    await site.start({
      program: "weed",
      args: [
        ...["server", "-s3", "-ip=127.0.0.1", "-master.telemetry=false", "-s3.port.iceberg=0"],
        ...[
          "-master.volumeSizeLimitMB=16",
          "-volume.max=32",
          `-dir=${site.folder}`,
          `-s3.config=${site.path("s3.json")}`,
        ],
        ...names.map((name) => `-${name}=${ports[name]}`),
      ],
      ready: () => fetch(endpoint),
    });
    return endpoint;
  }),
};

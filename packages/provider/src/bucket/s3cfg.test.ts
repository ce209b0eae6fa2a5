import { expect, test } from "vitest";
import { parseS3cfg } from "./s3cfg.ts";

const read = (text, env = {}) =>
  parseS3cfg(
    { text: `[default]\naccess_key = id\nsecret_key = s\n${text}` },
    { env, directory: "/project", conceal: () => undefined },
  );

test.each([
  ["a#b;c%d=e", "a#b;c%d=e"],
  ['"quoted" ', "quoted"],
  ["$FROM_ENV", "value"],
])("the secret %s is %s", (written, secret) => {
  expect(
    read(`secret_key = ${written}\r\n# secret_key = no\n; secret_key = no`, { FROM_ENV: "value" }).credentials
      .secretAccessKey,
  ).toBe(secret);
});

test.each([
  ["", { endpoint: undefined, pathStyle: undefined }],
  ["host_base = s3.amazonaws.com\nbucket_location = US", { endpoint: undefined, region: "us-east-1" }],
  ["HOST_BASE = ceph.test:7480\ruse_https = False", { endpoint: "http://ceph.test:7480", pathStyle: true }],
  ["host_base = ceph.test\nhost_bucket = %(bucket)s.ceph.test", { endpoint: "https://ceph.test", pathStyle: false }],
  [
    "host_base = ceph.test\nhost_bucket = %(bucket)s.s3.amazonaws.com",
    { endpoint: "https://ceph.test", pathStyle: true },
  ],
  ["ca_certs_file = ca.pem\naccess_token = t", { caFile: "/project/ca.pem", credentials: { sessionToken: "t" } }],
  ["acl_public = True", { aclPublic: true }],
  ["ACL_PUBLIC=yes\r", { aclPublic: true }],
  ["acl_public = False", { aclPublic: false }],
  ["acl_public = None", { aclPublic: false }],
  ["[other]\naccess_key = theirs", { credentials: { accessKeyId: "id" } }],
])("%j", (text, settings) => {
  expect(read(text)).toMatchObject(settings);
});

test("an unset variable is named by its key, as it may be a secret that starts with $", () => {
  expect(() => read("secret_key = $hunter2")).toThrow(
    /^s3cfg: secret_key starts with \$, so it names a variable, but that is not set.$/,
  );
});

test("an acl_public that is neither true nor false is refused", () => {
  expect(() => read("acl_public = True # for Terraform")).toThrow("acl_public must be True or False");
});

// Every client follows the rules of docs/network.md. The servers are named server.test, which resolves to loopback here.
import dns from "node:dns";
import * as http from "node:http";
import * as https from "node:https";
import { join } from "node:path";
import { setDefaultCACertificates } from "node:tls";
import { afterEach, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { silence } from "../../packages/core/src/index.ts";
import { Forge } from "../../packages/forge/src/api.ts";
import { connect } from "../../packages/kube/src/client/cluster.ts";
import { resolveDigest, splitReference } from "../../packages/oci/src/index.ts";
import { Bucket, RegistryClient } from "../../packages/provider/src/index.ts";
import { selfSigned } from "./support/certificates.ts";
import { folderWith, must, root, unique } from "./support/programs.ts";
import { forwardProxy, listen } from "./support/proxy.ts";

const secret = unique("secret");
const contextWith = (env = {}) => ({
  env,
  log: silence,
  signal: new AbortController().signal,
  conceal: () => undefined,
});

const openCluster = (context, cluster) => connect(context, { name: "test", cluster, user: { token: secret } });
const openBucket = (context, endpoint, caFile) =>
  Bucket.open(context, "bucket", "", {
    endpoint,
    region: "us-east-1",
    credentials: { accessKeyId: secret, secretAccessKey: secret },
    caFile,
  });
const comment = (context, url) =>
  new Forge(
    { ...context, env: { ...context.env, GITHUB_API_URL: url.origin, GITHUB_REPOSITORY: "a/b" } },
    secret,
  ).upsertComment(1, "marker", "text");

/** One simple call of each client. `ca` is given through that client's own setting. */
const clients = {
  "image registry": (context, url, ca) =>
    resolveDigest(context, splitReference(`${url.host}/a/b:1`), { username: "me", password: secret }, { ca }),
  "provider registry": (context, url) =>
    new RegistryClient(context, { host: url.host, namespace: "a", type: "b" }, async () => secret).versions(),
  bucket: async (context, url, ca) =>
    (await openBucket(context, url.origin, ca && join(folderWith({ ca }), "ca"))).get("key"),
  cluster: (context, url, ca) =>
    openCluster(context, { server: url.origin, "certificate-authority-data": ca && btoa(ca) }),
  forge: comment,
};

/** An answer that all the calls above accept. */
function answer(request, response) {
  if (request.url === "/v2/") return response.writeHead(401, { "www-authenticate": "Basic" }).end();
  const isList = request.method === "GET" && request.url.includes("/comments");
  const body = isList ? [] : { "providers.v1": "/v1/", versions: [], id: 1, html_url: "url", gitVersion: "v1" };
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));
}

const certificates = {};
beforeAll(async () => {
  for (const name of ["trusted", "private"]) {
    const data = await selfSigned("server.test");
    certificates[name] = { cert: atob(data["tls.crt"]), key: atob(data["tls.key"]) };
  }
  setDefaultCACertificates([certificates.trusted.cert]);
});
beforeEach(() => {
  vi.spyOn(dns, "lookup").mockImplementation((_, { all }, done) =>
    process.nextTick(done, null, all ? [{ address: "127.0.0.1", family: 4 }] : "127.0.0.1", 4),
  );
});
afterEach(() => vi.restoreAllMocks());

/** `fault` handles the first `times` requests. */
async function serve({ fault, times = Infinity, certificate = certificates.trusted, scheme = "https" } = {}) {
  const requests = [];
  const handle = (request, response) => {
    requests.push({ at: performance.now(), headers: request.resume().headers });
    (fault && requests.length <= times ? fault : answer)(request, response);
  };
  const port = await listen(scheme === "https" ? https.createServer(certificate, handle) : http.createServer(handle));
  return { url: new URL(`${scheme}://server.test:${port}`), requests };
}

describe.each(Object.entries(clients))("the client of the %s", (name, call) => {
  test.each(["HTTPS_PROXY", "https_proxy"])("uses %s, unless NO_PROXY has the host", async (variable) => {
    const [{ url }, proxy] = [await serve(), await forwardProxy()];
    await call(contextWith({ [variable]: proxy.url, NO_PROXY: "server.test" }), url);
    expect(proxy.hosts).toEqual([]);
    dns.lookup.mockClear();
    await call(contextWith({ [variable]: proxy.url }), url);
    expect(new Set(proxy.hosts)).toEqual(new Set([url.host]));
    expect(dns.lookup).not.toHaveBeenCalled();
  });

  test("refuses an unknown authority, and sends nothing", async () => {
    const { url, requests } = await serve({ certificate: certificates.private });
    await expect(call(contextWith(), url)).rejects.toThrow(/certificate/);
    expect(requests).toEqual([]);
  });

  test.each([429, 503])("waits as long as Retry-After asks after a %d", async (status) => {
    const { url, requests } = await serve({
      times: 1,
      fault: (_, response) => response.writeHead(status, { "retry-after": "1" }).end(),
    });
    await call(contextWith(), url);
    expect(requests[1].at - requests[0].at).toBeGreaterThan(990);
  });

  test.each([
    ["before the answer", (request) => request.socket.destroy()],
    [
      "within the answer",
      (request, response) =>
        response.writeHead(200, { "content-length": 9 }).write("{", () => request.socket.destroy()),
    ],
  ])("retries a connection that drops %s", async (_, fault) => {
    const { url, requests } = await serve({ times: 1, fault });
    await call(contextWith(), url);
    expect(requests.length).toBeGreaterThan(1);
  });

  test("does not retry a 501", async () => {
    const { url, requests } = await serve({ fault: (_, response) => response.writeHead(501).end() });
    await expect(call(contextWith(), url)).rejects.toThrow("501");
    expect(requests).toHaveLength(1);
  });

  test("refuses an endless document", async () => {
    const fault = (_, response) => {
      const write = () => response.write(Buffer.alloc(2 ** 20, " "));
      response.on("drain", write);
      write();
    };
    const { url, requests } = await serve({ fault });
    await expect(call(contextWith(), url)).rejects.toThrow(`over the limit of ${name === "cluster" ? 64 : 16} MiB`);
    expect(requests).toHaveLength(1);
  });

  test("sends no credentials to another origin after a redirect", async () => {
    const other = await serve();
    const fault = (request, response) =>
      // The discovery document decides where the registry is, and so who gets the token.
      request.headers.authorization && !request.url.includes(".well-known")
        ? response.writeHead(307, { location: new URL(request.url, other.url).href }).end()
        : answer(request, response);
    const { url, requests } = await serve({ fault });
    await call(contextWith(), url).catch(() => undefined);
    expect(requests.some(({ headers }) => headers.authorization)).toBe(true);
    expect(other.requests.length > 0).toBe(name !== "bucket" && name !== "cluster");
    expect(other.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  });
});

test(
  "every client times out on a server that is silent, or that trickles",
  { tags: "long" },
  async () => {
    const trickle = (_, response) => {
      const timer = setInterval(() => response.write(" "), 200);
      response.on("close", () => clearInterval(timer));
    };
    const servers = [await serve({ fault: () => undefined }), await serve({ fault: trickle })];
    const calls = servers.flatMap(({ url }) => Object.values(clients).map((call) => call(contextWith(), url)));
    await Promise.all(calls.map((call) => expect(call).rejects.toThrow("(timeout)")));
  },
  90_000,
);

test.each(["image registry", "bucket", "cluster"])("the %s has a setting for a private authority", async (name) => {
  const [{ url, requests }, proxy] = [await serve({ certificate: certificates.private }), await forwardProxy()];
  await clients[name](contextWith({ HTTPS_PROXY: proxy.url }), url, certificates.private.cert);
  expect(requests).not.toEqual([]);
});

test.each(["bucket", "cluster", "forge"])("the %s is reached through HTTP_PROXY on plain HTTP", async (name) => {
  const [{ url }, proxy] = [await serve({ scheme: "http" }), await forwardProxy()];
  await clients[name](contextWith({ HTTP_PROXY: proxy.url }), url);
  expect(proxy.hosts).toContain(url.host);
});

test("the kubeconfig's proxy-url wins over the variables, and tls-server-name applies behind it", async () => {
  const [{ url }, own, general] = [await serve(), await forwardProxy(), await forwardProxy()];
  const cluster = { server: `https://other.test:${url.port}`, "proxy-url": own.url, "tls-server-name": "server.test" };
  await openCluster(contextWith({ HTTPS_PROXY: general.url, NO_PROXY: "*" }), cluster);
  expect([own.hosts, general.hosts]).toEqual([[`other.test:${url.port}`], []]);
});

test("a page of a cluster's list that is too large is requested again with fewer objects", async () => {
  const fault = (request, response) =>
    response.end(request.url.includes("limit=500") ? Buffer.alloc(2 ** 26 + 1) : '{"items":[1],"metadata":{}}');
  const cluster = await openCluster(contextWith(), { server: (await serve({ fault })).url.origin });
  expect(await cluster.list("/api/v1/secrets")).toEqual([1]);
});

test("a forge's list that never ends is refused", async () => {
  const fault = (_, response) =>
    response.writeHead(200, { "content-type": "application/json", link: '<a>; rel="next"' }).end("[]");
  await expect(comment(contextWith(), (await serve({ fault })).url)).rejects.toThrow("over the limit of 200 pages");
});

test("the forge's library loads with a proxy address that has no scheme", async () => {
  const [{ url }, proxy] = [await serve(), await forwardProxy()];
  const script = `const { Forge } = await import(process.argv[1]);
    await new Forge({ env: process.env, signal: new AbortController().signal }, "token").upsertComment(1, "marker", "text");`;
  await must(process.execPath, ["--input-type=module", "--eval", script, join(root, "packages/forge/src/api.ts")], {
    env: {
      HTTPS_PROXY: proxy.url.replace("http://127.0.0.1", "localhost"),
      NODE_EXTRA_CA_CERTS: join(folderWith({ ca: certificates.trusted.cert }), "ca"),
      GITHUB_API_URL: url.origin,
      GITHUB_REPOSITORY: "a/b",
    },
  });
  expect(proxy.hosts).toContain(url.host);
});

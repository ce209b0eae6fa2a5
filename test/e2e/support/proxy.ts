import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { onTestFinished } from "vitest";

/** Listens on loopback until the test ends, and returns the port. */
export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections?.();
    server.close();
  });
  return server.address().port;
}

/**
 * A fault-injecting proxy in front of a real HTTP server. `intercept(incoming, outgoing, forward)` may change the request,
 * answer it, or break the connection. `forward()` passes it on and resolves to the real answer; `forward.andReply()` also relays that.
 */
export async function faultProxy(upstream, intercept = (_incoming, _outgoing, forward) => forward.andReply()) {
  const requests = [];
  const server = createServer(async (incoming, outgoing) => {
    requests.push({ method: incoming.method, path: decodeURIComponent(incoming.url), headers: incoming.headers });
    const forward = async () => {
      const { method, headers } = incoming;
      const onward = request(new URL(incoming.url, upstream), { method, headers, agent: false }).on(
        "error",
        () => undefined,
      );
      incoming.on("error", () => onward.destroy(new Error("The client left"))).pipe(onward);
      return (await once(onward, "response"))[0];
    };
    forward.andReply = async () => {
      const answer = await forward();
      answer.on("error", () => outgoing.destroy()).pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    };
    try {
      await intercept(incoming, outgoing, forward);
    } catch {
      outgoing.destroy();
    }
  });
  const port = await listen(server);
  return { url: `http://127.0.0.1:${port}`, host: `127.0.0.1:${port}`, requests };
}

export const s3Error = (outgoing, status, code, more = "<Message>Injected</Message>", headers = {}) =>
  outgoing.writeHead(status, headers).end(`<Error><Code>${code}</Code>${more}</Error>`);

/** Holds back the first `count` requests that match until all have come, so that they really race. */
export function barrier(count, matches) {
  const { promise, resolve } = Promise.withResolvers();
  return async (incoming, _, forward) => {
    if (matches(incoming)) {
      if (--count === 0) resolve();
      await promise;
    }
    await forward.andReply();
  };
}

/** Holds back the requests that match until `open` is called. */
export function gate(matches) {
  const [reached, opened] = [Promise.withResolvers(), Promise.withResolvers()];
  const intercept = async (incoming, _, forward) => {
    if (matches(incoming)) {
      reached.resolve();
      await opened.promise;
    }
    await forward.andReply();
  };
  return { intercept, isReached: reached.promise, open: opened.resolve };
}

/** A forward proxy, as in HTTPS_PROXY. It sends every request to that port on loopback, whatever the host is. */
export async function forwardProxy() {
  const hosts = [];
  const server = createServer((incoming, outgoing) => {
    const { host, port, pathname, search } = new URL(incoming.url);
    hosts.push(host);
    const { method, headers } = incoming;
    const onward = request({ host: "127.0.0.1", port, path: pathname + search, method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  }).on("connect", (incoming, client) => {
    hosts.push(incoming.url);
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(client, connect(incoming.url.split(":").at(-1), "127.0.0.1"), client, () => undefined);
  });
  return { url: `http://127.0.0.1:${await listen(server)}`, hosts };
}

import { once } from "node:events";
import { createServer } from "node:net";
import { createSecureContext } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import { httpClient } from "./http.ts";

async function ask(scheme, onConnection) {
  const server = createServer((socket) => onConnection(socket.on("error", () => undefined).resume()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const send = httpClient({ env: {}, signal: new AbortController().signal }, createSecureContext());
  const url = new URL(`${scheme}://127.0.0.1:${server.address().port}/v2/?signature=private`);
  return send({ method: "GET", url, patienceMs: 200 });
}

test.each([
  ["in the TLS handshake", "https", () => undefined],
  ["before its answer", "http", () => undefined],
  ["within its answer", "http", (socket) => socket.write("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf")],
])("a server that falls silent %s is given up, and the query is not shown", async (_, scheme, onConnection) => {
  await expect(ask(scheme, onConnection)).rejects.toThrow(/\/v2\/ failed: no answer within 0\.2 s/);
});

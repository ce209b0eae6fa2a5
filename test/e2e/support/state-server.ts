import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { listen } from "./proxy.ts";

/** The server side of Terraform's http backend, which can refuse writes, or hold them until `beforeWrite` resolves. */
export async function stateServer() {
  const backend = { states: new Map(), locks: new Set(), requests: [], refusesWrites: false };
  const server = createServer(async (request, response) => {
    const path = request.url.replace(/\?.*/, "");
    const body = await text(request);
    backend.requests.push(`${request.method} ${path}`);
    if (request.method === "GET")
      return response.writeHead(backend.states.has(path) ? 200 : 404).end(backend.states.get(path));
    if (request.method === "POST") await backend.beforeWrite;
    if (request.method === "POST" && backend.refusesWrites) return response.writeHead(403).end();
    if (request.method === "POST") backend.states.set(path, body);
    if (request.method === "LOCK") backend.locks.add(path);
    if (request.method === "UNLOCK") backend.locks.delete(path);
    return response.end();
  });
  return Object.assign(backend, { url: `http://127.0.0.1:${await listen(server)}` });
}

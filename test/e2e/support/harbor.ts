import { json } from "node:stream/consumers";
import { account, registry } from "./images.ts";
import { faultProxy } from "./proxy.ts";

const basic = (username) => `Basic ${btoa(`${username}:${account.password}`)}`;

export const robot = "robot$acme+ci";

/**
 * A stand-in for Harbor, which cannot be installed here: its project API and its rules, in front of the real registry.
 * It knows the sandbox's account, and `robot`, a project's robot with the same password.
 */
export async function startHarbor({ projects = [], immutable = /^$/ } = {}) {
  const harbor = { projects: new Map(projects.map((name) => [name, { public: "false" }])) };
  const proxy = await faultProxy(`http://${registry}`, async (incoming, outgoing, forward) => {
    const answer = (status, message) =>
      outgoing.writeHead(status, { "set-cookie": "sid=1" }).end(message && JSON.stringify({ errors: [{ message }] }));
    const url = new URL(incoming.url, "http://harbor");
    const isRobot = incoming.headers.authorization === basic(robot);
    if (isRobot) incoming.headers.authorization = basic(account.username);
    const known = incoming.headers.authorization === basic(account.username);

    if (url.pathname === "/api/v2.0/ping") return outgoing.end("Pong");
    if (url.pathname === "/api/v2.0/projects") {
      if (!known) return answer(401, "unauthorized");
      if (incoming.method === "HEAD")
        return answer(harbor.projects.has(url.searchParams.get("project_name")) ? 200 : 404);
      if (isRobot || incoming.headers.cookie) return answer(403, "forbidden");
      const { project_name: name, metadata } = await json(incoming);
      if (harbor.projects.has(name)) return answer(409, "conflict");
      harbor.projects.set(name, metadata);
      return answer(201);
    }

    const [, project] = /^\/v2\/([^/]+)\//.exec(url.pathname) ?? [];
    if (known && project && !harbor.projects.has(project)) return answer(401, `project ${project} not found`);
    const [, tag] = /\/manifests\/([^:]+)$/.exec(url.pathname) ?? [];
    if (incoming.method === "PUT" && tag && immutable.test(tag)) {
      const headers = { authorization: basic(account.username), accept: incoming.headers["content-type"] };
      if ((await fetch(`http://${registry}${url.pathname}`, { method: "HEAD", headers })).ok)
        return answer(412, `Failed to process request due to '${tag}' configured as immutable.`);
    }
    return forward.andReply();
  });
  return { ...harbor, ...proxy };
}

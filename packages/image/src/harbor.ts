import { Failure } from "@slipway/core";
import { expectSuccess, type Reply, wordsOf } from "./http.ts";
import type { Registry } from "./registry.ts";

async function isHarbor(registry: Registry): Promise<boolean> {
  const reply = await registry.api("/api/v2.0/ping", { method: "GET", headers: { authorization: undefined } });
  return reply.status === 200 && /^"?Pong"?$/.test(reply.body.toString().trim());
}

/** The project whose absence explains a refused push, if this is Harbor and that is the cause. */
export async function missingProject(registry: Registry, refusal: Reply): Promise<string | undefined> {
  if (!(await isHarbor(registry))) return undefined;
  const { registry: host, path } = registry.repository;
  const [project = "", ...rest] = path.split("/");
  if (rest.length === 0)
    throw new Failure({
      message: `${host} is Harbor, where every repository is inside a project.`,
      fix: `Write ${host}/PROJECT/${path}.`,
    });
  const { status } = await registry.api(`/api/v2.0/projects?project_name=${project}`, { method: "HEAD" });
  if (status === 200) return undefined;
  // A robot may be kept out of the API, and then the refusal's text is all there is.
  return status === 404 || /project .*not found/i.test(wordsOf(refusal)) ? project : undefined;
}

export async function createProject(registry: Registry, project: string): Promise<void> {
  const reply = await registry.api("/api/v2.0/projects", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: Buffer.from(JSON.stringify({ project_name: project, metadata: { public: "false" } })),
  });
  if (reply.status === 401 || reply.status === 403)
    throw new Failure({
      message: `The Harbor project ${project} does not exist on ${registry.repository.registry}, and ${registry.login?.username ?? "a visitor"} may not create it.`,
      fix: "Create it in Harbor, or push as an account that may. A project's robot never may.",
    });
  // 409: another job was quicker.
  if (reply.status !== 409) {
    expectSuccess(reply);
    registry.context.log.info(`Created the private Harbor project ${project}.`);
  }
  registry.forgetToken();
}

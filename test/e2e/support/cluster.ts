import { Agent, request } from "node:https";
import { stringify } from "yaml";
import { until } from "../../sandbox/processes.ts";
import { folderWith, must, slipway, unique } from "./programs.ts";

export const kubectl = (args, input) => must("kubectl", args, { input });
export const manifest = (...objects) => objects.map((object) => stringify(object, { version: "1.1" })).join("---\n");

/** A new namespace, and the ways to act in it. */
export async function newNamespace() {
  const name = unique("test");
  await kubectl(["create", "namespace", name]);
  const here = (args, input) => kubectl([`--namespace=${name}`, ...args], input);
  return {
    name,
    kubectl: here,
    apply: (...objects) => here(["apply", "--filename=-"], manifest(...objects)),
    get: async (object) => JSON.parse((await here(["get", object, "--output=json", "--ignore-not-found"])) || "null"),
    deploy: (objects, inputs = {}, options = {}) =>
      slipway(
        "operator-deploy",
        { namespace: name, ...inputs },
        { cwd: folderWith({ "deployments/k8s/all.yaml": manifest(...objects) }), ...options },
      ),
  };
}

export const configMap = (name, data) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data });

export function workload(container, { kind = "Deployment", name = "app", pod, ...spec } = {}) {
  const labels = { app: name };
  const template = {
    metadata: { labels },
    spec: {
      terminationGracePeriodSeconds: 1,
      containers: [{ name: "main", image: "a.test/app:1", ...container }],
      ...pod,
    },
  };
  return {
    apiVersion: "apps/v1",
    kind,
    metadata: { name },
    spec: { selector: { matchLabels: labels }, template, ...spec },
  };
}

/** A CRD of kind Thing in a group of its own, whose spec has these fields. */
export function things(group = `${unique("g")}.test`) {
  const version = (properties, more) => ({
    name: "v1",
    served: true,
    storage: true,
    schema: { openAPIV3Schema: { type: "object", properties: { spec: { type: "object", properties } } } },
    ...more,
  });
  const withVersions = (...versions) => ({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `things.${group}` },
    spec: { group, scope: "Namespaced", names: { kind: "Thing", plural: "things" }, versions },
  });
  return {
    name: `things.${group}`,
    group,
    version,
    withVersions,
    crd: (properties) => withVersions(version(properties)),
    instance: (name, spec) => ({ apiVersion: `${group}/v1`, kind: "Thing", metadata: { name }, spec }),
  };
}

/** kubectl would take half a minute for a few hundred. */
export async function createMany(path, objects) {
  const { clusters, users } = JSON.parse(await kubectl(["config", "view", "--raw", "--output=json"]));
  const options = {
    method: "POST",
    agent: new Agent({ keepAlive: true, maxSockets: 8 }),
    headers: { authorization: `Bearer ${users[0].user.token}`, "content-type": "application/json" },
  };
  const create = (object) =>
    new Promise((resolve) =>
      request(clusters[0].cluster.server + path, options, (response) => resolve(response.resume().statusCode)).end(
        JSON.stringify(object),
      ),
    );
  const refused = (await Promise.all(objects.map(create))).find((status) => status !== 201);
  if (refused) throw new Error(`${path} answered ${refused}`);
}

/** Has the cluster deny what fits the rule and fails the test, and waits until it denies the attempt. */
export async function forbid(name, rule, expression, attempt) {
  const admission = (kind, spec) => ({ apiVersion: "admissionregistration.k8s.io/v1", kind, metadata: { name }, spec });
  const policy = manifest(
    admission("ValidatingAdmissionPolicy", {
      matchConstraints: { resourceRules: [rule] },
      validations: [{ expression }],
    }),
    admission("ValidatingAdmissionPolicyBinding", { policyName: name, validationActions: ["Deny"] }),
  );
  await kubectl(["apply", "--filename=-"], policy);
  await until("the policy", async () => (await attempt().catch(String)).includes("denied"));
}

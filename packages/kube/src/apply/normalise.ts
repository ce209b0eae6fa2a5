import { isRecord } from "@slipway/core";
import { dropPlaceholderBundles } from "../webhooks/ca-bundles.ts";
import { isKind, type KubeObject } from "../objects.ts";

/** A copy of a manifest that server-side apply treats as its author means it. */
export function normalised(written: KubeObject): KubeObject {
  const object = structuredClone(written);
  // A file that was saved from a cluster has these, and they would tie it to that one object.
  delete object.metadata.managedFields;
  delete object.metadata.resourceVersion;
  delete object.metadata.uid;
  if (isKind(object, "", "Secret")) encodeStringData(object);
  // A controller fills these in. Even an empty list would take them away until it does so again.
  if (isKind(object, "rbac.authorization.k8s.io", "ClusterRole") && object.aggregationRule) delete object.rules;
  dropPlaceholderBundles(object);
  return object;
}

/** The server stores `stringData` as `data`, and so never removes a key that has left it. What is malformed stays, to be refused. */
function encodeStringData(secret: KubeObject): void {
  const { stringData } = secret;
  const data = secret.data ?? {};
  if (!isRecord(stringData) || !isRecord(data)) return;
  const entries = Object.entries(stringData).map(([key, value]) => [key, value ?? ""] as const);
  if (!entries.every((entry): entry is [string, string] => typeof entry[1] === "string")) return;
  const encoded = entries.map(([key, value]) => [key, Buffer.from(value).toString("base64")] as const);
  secret.data = { ...data, ...Object.fromEntries(encoded) };
  delete secret.stringData;
}

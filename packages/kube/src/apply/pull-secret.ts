import { isRecord, jsonOf, listed, UsageError } from "@slipway/core";
import { authKey, encodeLogin, type Login, registryOf, splitReference } from "@slipway/oci";
import type { Cluster } from "../client/cluster.ts";
import { isKind, type KubeObject } from "../objects.ts";
import { containersOf, type PodSpec, podSpecOf } from "../pods.ts";
import { coreTarget, pathOf, type Target } from "./targets.ts";

export interface PullSecret {
  name: string;
  /** Without a login, the Secret must exist already. */
  login?: Login;
  /** Unknown when no image is given. */
  registry?: string;
}

/** The logins that a pull secret holds, by the registry's key. */
export function authsOf(secret: KubeObject | undefined): Record<string, unknown> {
  const encoded = isRecord(secret?.data) ? secret.data[".dockerconfigjson"] : undefined;
  const config = typeof encoded === "string" ? jsonOf(Buffer.from(encoded, "base64").toString()) : undefined;
  return isRecord(config) && isRecord(config.auths) ? config.auths : {};
}

/** Adds the secret, in place, to the pods that pull from the registry. Returns the Secrets to apply. */
export async function attachPullSecret(cluster: Cluster, targets: Target[], secret: PullSecret): Promise<Target[]> {
  const registriesOf = (spec: PodSpec | undefined): string[] =>
    containersOf(spec).map(({ image }) => splitReference(image).repository.registry);
  const registries = secret.registry
    ? [secret.registry]
    : [...new Set(targets.flatMap(({ object }) => registriesOf(podSpecOf(object))))];
  const [registry] = registries;
  if (secret.login && registries.length > 1) {
    throw new UsageError({
      message: `It is not clear which registry \`pull-username\` is for: the manifests use ${listed(registries)}.`,
      fix: "Set `image-ref`.",
    });
  }

  const inManifests = (kind: string, name: string, namespace: string | undefined): KubeObject | undefined =>
    targets
      .map(({ object }) => object)
      .find((one) => isKind(one, "", kind) && one.metadata.name === name && one.metadata.namespace === namespace);

  const namespaces = new Set<string | undefined>();
  for (const { object } of targets) {
    const spec = podSpecOf(object);
    if (!spec || !registriesOf(spec).some((one) => registries.includes(one))) continue;
    const { namespace } = object.metadata;
    namespaces.add(namespace);
    // A pod gets its service account's pull secrets only if it lists none, so adding one would take those away.
    const accountName = spec.serviceAccountName ?? "default";
    const account = async (): Promise<KubeObject | undefined> =>
      inManifests("ServiceAccount", accountName, namespace) ??
      cluster.find<KubeObject>(pathOf(coreTarget("ServiceAccount", accountName, namespace))).catch(() => undefined);
    const named = [
      spec.imagePullSecrets?.length ? spec.imagePullSecrets : ((await account())?.imagePullSecrets ?? []),
    ].flat() as { name: string }[];
    spec.imagePullSecrets = named.some((one) => isRecord(one) && one.name === secret.name)
      ? named
      : [...named, { name: secret.name }];
  }

  const secrets: Target[] = [];
  for (const namespace of namespaces) {
    const declared = inManifests("Secret", secret.name, namespace);
    if (declared && secret.login)
      throw new UsageError({
        message: `The manifests define the pull secret ${secret.name} too.`,
        fix: "Remove it from the manifests, or do not set `pull-username` and `pull-password`.",
      });
    const live = declared ?? (await cluster.find<KubeObject>(pathOf(coreTarget("Secret", secret.name, namespace))));
    if (secret.login && registry) {
      const others = Object.entries(authsOf(live)).filter(([key]) => registryOf(key) !== registry);
      const auths = {
        ...Object.fromEntries(others),
        [authKey(registry)]: { auth: encodeLogin(cluster.context, secret.login) },
      };
      const data = { ".dockerconfigjson": Buffer.from(JSON.stringify({ auths })).toString("base64") };
      secrets.push(coreTarget("Secret", secret.name, namespace, { type: "kubernetes.io/dockerconfigjson", data }));
    } else if (!live) {
      throw new UsageError({
        message: `There is no pull secret ${secret.name} in ${namespace ?? ""}.`,
        fix: "Set `pull-username` and `pull-password`, so that Slipway creates it.",
      });
    }
  }
  return secrets;
}

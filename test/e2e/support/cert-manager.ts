// A stand-in for cert-manager, whose images the sandbox cannot pull.
import { selfSigned } from "./certificates.ts";
import { kubectl, manifest } from "./cluster.ts";

const crd = (kind) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: `${kind.toLowerCase()}s.cert-manager.io` },
  spec: {
    group: "cert-manager.io",
    scope: "Namespaced",
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
      },
    ],
  },
});

const list = async (...args) => JSON.parse(await kubectl(["get", ...args, "--output=json"])).items;

/** Installs cert-manager's CRDs. Returns its two tasks for one namespace, which the test calls when it wants them done. */
export async function installCertManager(namespace) {
  await kubectl(["apply", "--server-side", "--filename=-"], manifest(crd("Issuer"), crd("Certificate")));
  await kubectl([
    "wait",
    "--for=condition=Established",
    "crd/certificates.cert-manager.io",
    "crd/issuers.cert-manager.io",
  ]);
  const issued = new Map();

  async function issue({ metadata, spec }) {
    const data = await selfSigned(...spec.dnsNames);
    const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: spec.secretName, namespace }, data };
    await kubectl(["create", "--filename=-"], manifest(secret));
    issued.set(`${namespace}/${metadata.name}`, data["ca.crt"]);
  }

  async function inject(object) {
    const value = issued.get(object.metadata.annotations?.["cert-manager.io/inject-ca-from"]);
    const slots = object.webhooks?.map(({ clientConfig }, index) => [`/webhooks/${index}`, clientConfig]) ?? [
      ["/spec/conversion/webhook", object.spec?.conversion?.webhook?.clientConfig],
    ];
    const patch = slots
      .filter(([, clientConfig]) => value && clientConfig && clientConfig.caBundle !== value)
      .map(([path]) => ({ op: "add", path: `${path}/clientConfig/caBundle`, value }));
    const flags = ["--type=json", "--field-manager=cert-manager-cainjector", `--patch=${JSON.stringify(patch)}`];
    if (patch.length > 0) await kubectl(["patch", object.kind, object.metadata.name, ...flags]);
  }

  return {
    async issueCertificates() {
      for (const one of await list("certificates.cert-manager.io", `--namespace=${namespace}`)) await issue(one);
    },
    async injectBundles() {
      for (const one of await list("crd,mutatingwebhookconfigurations,validatingwebhookconfigurations"))
        await inject(one);
    },
  };
}

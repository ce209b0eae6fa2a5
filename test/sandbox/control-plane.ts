import { generateKeyPairSync, randomBytes } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { stringify } from "yaml";
import { type Certificates, statusOf } from "./certificates.ts";
import { freePort, type Site } from "./processes.ts";

export interface ControlPlane {
  kubeconfig: string;
  /** Resolves to whether the API server answers a GET of this path with 200. */
  serves(path: string): Promise<boolean>;
}

/** etcd, the API server, the controller manager and the scheduler. `address` is the one that pods can reach. */
export async function startControlPlane(
  site: Site,
  certificates: Certificates,
  address: string,
  port: number,
): Promise<ControlPlane> {
  const [etcd, peers] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  const [server, token] = [`https://127.0.0.1:${port}`, randomBytes(24).toString("hex")];
  const [kubeconfig, tokens, accountKey] = [
    site.path("kubeconfig"),
    site.path("tokens.csv"),
    site.path("accounts.key"),
  ];
  const serves = async (path: string): Promise<boolean> =>
    (await statusOf(server + path, certificates, { authorization: `Bearer ${token}` })) === 200;

  await writeFile(tokens, `${token},admin,admin,system:masters\n`);
  await writeFile(
    accountKey,
    generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "sec1", format: "pem" }),
  );
  await writeFile(
    kubeconfig,
    stringify({
      apiVersion: "v1",
      kind: "Config",
      "current-context": "sandbox",
      contexts: [{ name: "sandbox", context: { cluster: "sandbox", user: "admin" } }],
      clusters: [
        {
          name: "sandbox",
          cluster: { server, "certificate-authority-data": await readFile(certificates.ca, "base64") },
        },
      ],
      users: [{ name: "admin", user: { token } }],
    }),
    { mode: 0o600 },
  );

  await site.start({
    program: "etcd",
    args: [
      ...[`--data-dir=${site.path("etcd")}`, `--listen-client-urls=${etcd}`, `--advertise-client-urls=${etcd}`],
      ...[
        `--listen-peer-urls=${peers}`,
        `--initial-advertise-peer-urls=${peers}`,
        `--initial-cluster=default=${peers}`,
      ],
    ],
    ready: async () => (await fetch(`${etcd}/health`)).ok,
  });
  await site.start({
    program: "kube-apiserver",
    args: [
      ...[`--etcd-servers=${etcd}`, `--secure-port=${port}`, `--advertise-address=${address}`],
      ...(address === "127.0.0.1" ? ["--bind-address=127.0.0.1", "--endpoint-reconciler-type=none"] : []),
      ...[`--tls-cert-file=${certificates.certificate}`, `--tls-private-key-file=${certificates.key}`],
      ...[`--client-ca-file=${certificates.ca}`, `--token-auth-file=${tokens}`, "--authorization-mode=RBAC"],
      ...[`--service-account-key-file=${accountKey}`, `--service-account-signing-key-file=${accountKey}`],
      ...["--service-account-issuer=https://kubernetes.default.svc", "--service-cluster-ip-range=10.96.0.0/16"],
      "--kubelet-preferred-address-types=InternalIP",
    ],
    ready: () => serves("/readyz"),
  });
  const alone = [`--kubeconfig=${kubeconfig}`, "--leader-elect=false", "--secure-port=0"];
  await Promise.all([
    site.start({ program: "kube-scheduler", args: alone }),
    site.start({
      program: "kube-controller-manager",
      args: [
        ...alone,
        ...[`--root-ca-file=${certificates.ca}`, `--service-account-private-key-file=${accountKey}`],
        `--flex-volume-plugin-dir=${site.path("volume-plugins")}`,
      ],
    }),
  ]);
  return { kubeconfig, serves };
}

import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, realpath, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import { configureBuildah } from "./buildah.ts";
import { startNginx } from "./nginx.ts";
import { execute, type Site } from "./processes.ts";

export const nodeAddress = "10.200.0.1";

const cache = await realpath(join(import.meta.dirname, "../../.cache"));
const containerd = "/run/containerd/containerd.sock";
const mirror = "127.0.0.1:5001";
const podAddresses = "10.201.0.0/24";
const debianLibraries = ["lib", "usr/lib"].map((lib) => join(cache, "debian", lib, "x86_64-linux-gnu")).join(":");
const pauseImage = `${mirror}/library/pause:1`;

/** containerd, dockerd, and a mirror of Docker Hub that holds the images of make-images. */
export async function startEngines(site: Site): Promise<Record<string, string>> {
  const server = `listen ${mirror};
    root ${JSON.stringify(join(cache, "images"))};
    location = /v2/ { return 200; }
    location ~ /manifests/ { default_type application/vnd.oci.image.manifest.v1+json; }`;
  await Promise.all([startContainerd(site), startNginx(site, server, () => fetch(`http://${mirror}/v2/`))]);
  const env = { DOCKER_HOST: "unix:///run/docker.sock", DOCKER_CONFIG: site.path("docker-config") };
  await mkdir(env.DOCKER_CONFIG);
  await writeFile(
    join(env.DOCKER_CONFIG, "config.json"),
    JSON.stringify({ cliPluginsExtraDirs: [join(cache, "conda/bin")] }),
  );

  await site.start({
    program: "dockerd",
    args: [
      ...[`--host=${env.DOCKER_HOST}`, `--containerd=${containerd}`, `--data-root=${site.path("docker")}`],
      ...["--iptables=false", "--ip-forward=false", "--ip-masq=false", "--userland-proxy=false", "--bip=10.202.0.1/24"],
      `--registry-mirror=http://${mirror}`,
    ],
    env: {
      LD_LIBRARY_PATH: debianLibraries,
    },
    ready: () => existsSync("/run/docker.sock") && execute("docker", ["version"], { env: { ...process.env, ...env } }),
  });
  return { ...env, ...(await configureBuildah(site, mirror)), SANDBOX_MIRROR: mirror };
}

async function startContainerd(site: Site): Promise<void> {
  const ipam = { type: "host-local", subnet: podAddresses, routes: [{ dst: "0.0.0.0/0" }] };
  await mkdir(site.path("cni"));
  await writeFile(
    site.path("cni/pods.conflist"),
    JSON.stringify({
      cniVersion: "1.0.0",
      name: "pods",
      plugins: [{ type: "bridge", bridge: "pods", isGateway: true, ipam }],
    }),
  );
  await writeFile(
    site.path("containerd.toml"),
    `version = 2
    root = "${site.path("containerd")}"
    [plugins."io.containerd.internal.v1.opt"]
      path = "${site.path("containerd-opt")}"
    [plugins."io.containerd.grpc.v1.cri"]
      sandbox_image = "${pauseImage}"
      restrict_oom_score_adj = true
      disable_apparmor = true
    [plugins."io.containerd.grpc.v1.cri".cni]
      bin_dir = "${join(cache, "conda/lib/cni")}"
      conf_dir = "${site.path("cni")}"`,
  );
  await site.start({
    program: "containerd",
    args: ["--config", site.path("containerd.toml")],
    ready: () => existsSync(containerd),
  });
}

export async function startKubelet(site: Site, kubeconfig: string): Promise<void> {
  await writeFile(
    site.path("kubelet.json"),
    JSON.stringify({
      apiVersion: "kubelet.config.k8s.io/v1beta1",
      kind: "KubeletConfiguration",
      containerRuntimeEndpoint: `unix://${containerd}`,
      authentication: { anonymous: { enabled: true }, webhook: { enabled: false } },
      authorization: { mode: "AlwaysAllow" },
      cgroupsPerQOS: false,
      enforceNodeAllocatable: [],
      failSwapOn: false,
      oomScoreAdj: 0,
      makeIPTablesUtilChains: false,
      resolvConf: "",
      // Nothing answers there. Without an address, every pod gets a warning.
      clusterDNS: ["10.96.0.10"],
      imageGCHighThresholdPercent: 100,
      evictionHard: { "nodefs.available": "0%", "imagefs.available": "0%" },
      volumePluginDir: site.path("volume-plugins"),
      featureGates: { KubeletInUserNamespace: true },
    }),
  );
  const node = ["get", "node", "sandbox", `--kubeconfig=${kubeconfig}`, `--cache-dir=${site.path("kubectl")}`];
  const state = '--output=jsonpath={.status.conditions[?(@.type=="Ready")].status}{.spec.taints}';
  await site.start({
    program: "kubelet",
    args: [`--config=${site.path("kubelet.json")}`, `--kubeconfig=${kubeconfig}`, `--node-ip=${nodeAddress}`],
    ready: async () => (await execute("kubectl", [...node, state])).stdout === "True",
  });
}

/** Routes the addresses of Services, for pods and for the API server's calls to webhooks. */
export async function startKubeProxy(site: Site, kubeconfig: string): Promise<void> {
  await site.start({
    program: "kube-proxy",
    args: [
      ...[`--kubeconfig=${kubeconfig}`, "--proxy-mode=nftables", `--cluster-cidr=${podAddresses}`],
      ...["--healthz-bind-address=127.0.0.1", "--oom-score-adj=0"],
      // With a zero, it leaves these settings alone. They belong to the whole machine.
      ...["max-per-core", "tcp-timeout-established", "tcp-timeout-close-wait"].map((name) => `--conntrack-${name}=0`),
    ],
    env: { PATH: `${join(cache, "debian/usr/sbin")}:${process.env.PATH ?? ""}`, LD_LIBRARY_PATH: debianLibraries },
    // Its health check passes before the first rules are written, so this tries the API server's Service.
    ready: async () => {
      const socket = connect(443, "10.96.0.1");
      return once(socket, "connect", { signal: AbortSignal.timeout(300) }).finally(() => socket.destroy());
    },
  });
}

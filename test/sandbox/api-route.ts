import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Server } from "node:net";
import { execute, until } from "./processes.ts";

/**
 * A local address for a Service, in place of the ingress that a real cluster would have.
 * Each connection goes to a pod that is ready at that moment.
 */
export async function routeTo(
  namespace: string,
  service: string,
  port: number,
): Promise<{ url: string; server: Server }> {
  const query = [
    "get",
    "endpointslices",
    `--namespace=${namespace}`,
    `--selector=kubernetes.io/service-name=${service}`,
  ];
  const ready = "--output=jsonpath={.items[*].endpoints[?(@.conditions.ready==true)].addresses[0]}";
  const findPod = async (): Promise<string> => (await execute("kubectl", [...query, ready])).stdout.split(" ")[0] ?? "";

  const server = createServer((client) => {
    client.on("error", () => client.destroy());
    until(`a ready pod of ${service}`, findPod, 10_000).then(
      (address) => client.pipe(connect(port, address).on("error", () => client.destroy())).pipe(client),
      () => client.destroy(),
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, server };
}

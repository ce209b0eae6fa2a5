import { get } from "node:https";
import { readFileSync } from "node:fs";
import { execute, type Site } from "./processes.ts";

export interface Certificates {
  ca: string;
  certificate: string;
  key: string;
}

/** A new authority, and one server certificate for every name and address of the sandbox. */
export async function createCertificates(site: Site): Promise<Certificates> {
  const [ca, caKey, certificate, key] = [
    site.path("ca.crt"),
    site.path("ca.key"),
    site.path("server.crt"),
    site.path("server.key"),
  ];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 7".split(" ");
  await execute("openssl", [...request, "-subj", "/CN=Slipway sandbox", "-keyout", caKey, "-out", ca]);
  await execute("openssl", [
    ...request,
    ...["-subj", "/CN=localhost", "-keyout", key, "-out", certificate, "-CA", ca, "-CAkey", caKey],
    ...["-addext", "basicConstraints=CA:FALSE"],
    ...["-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1,IP:10.200.0.1,IP:10.96.0.1"],
  ]);
  return { ca, certificate, key };
}

/** The status of a GET from a server that the sandbox's authority vouches for. */
export function statusOf(
  url: string,
  { ca }: Certificates,
  headers: Record<string, string> = {},
): Promise<number | undefined> {
  return new Promise((resolve, reject) => {
    get(url, { ca: readFileSync(ca), headers, agent: false }, (response) => {
      resolve(response.resume().statusCode);
    }).on("error", reject);
  });
}

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, must } from "./programs.ts";

/** The data of a TLS Secret. The certificate is its own authority. */
export async function selfSigned(...hosts) {
  const cwd = folderWith();
  const names = `subjectAltName=${hosts.map((host) => `DNS:${host}`).join()}`;
  const key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key".split(" ");
  await must("openssl", ["req", "-x509", ...key, "-out", "crt", "-subj", "/CN=test", "-days", "2", "-addext", names], {
    cwd,
  });
  const [crt, privateKey] = ["crt", "key"].map((name) => readFileSync(join(cwd, name), "base64"));
  return { "tls.crt": crt, "tls.key": privateKey, "ca.crt": crt };
}

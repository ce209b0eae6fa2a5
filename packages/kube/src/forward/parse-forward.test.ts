import { expect, test } from "vitest";
import { parseForward } from "./parse-forward.ts";

const variable = (name, scheme = "", path = "") => ({ name, scheme, path });

test.each([
  ["api:8080", { service: "api", port: "8080", localPort: 8080 }],
  ["API.Acme:9000:http", { service: "api", namespace: "acme", port: "http", localPort: 9000 }],
  ["svc/api 9000:80", { service: "api", port: "80", localPort: 9000 }],
  ["Host=api:grpc", { service: "api", port: "grpc", localPort: 0, variable: variable("Host") }],
  ["A=svc/api:80", { service: "api", port: "80", localPort: 0, variable: variable("A") }],
  [
    "TF_VAR_url = https://api.acme.svc.cluster.local:9443:443/V1/a:b",
    {
      service: "api",
      namespace: "acme",
      port: "443",
      localPort: 9443,
      variable: variable("TF_VAR_url", "https://", "/V1/a:b"),
    },
  ],
])("%s is read", (text, forward) => {
  expect(parseForward(text)).toEqual(forward);
});

test.each([
  ["api", "does not name both a Service and its port"],
  ["URL=http://api", "does not name both a Service and its port"],
  ["deployment/api:80", "does not name both a Service and its port"],
  ["api:http", "has no local port"],
  ["api:0:80", "not between 1 and 65535"],
  ["api:70000", "not between 1 and 65535"],
  ["URL=http://user:word@api:80", /^An entry does not/],
])("%s is refused", (text, message) => {
  expect(() => parseForward(text)).toThrow(message);
});

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseChallenge } from "./challenge.ts";

const bearer = { scheme: "bearer", realm: "https://auth.example.com/token", service: "registry" };

test.each([
  ['Basic realm="a, Bearer"', { scheme: "basic" }],
  ['Bearer realm="https://auth.example.com/token",scope="repository:a/b:pull,push",service="registry"', bearer],
  ['Basic realm="x", BEARER Realm = "https://auth.example.com/token", service=registry', bearer],
  ["Negotiate", undefined],
  [undefined, undefined],
])("%s", (header, challenge) => {
  expect(parseChallenge(header)).toEqual(challenge);
});

test("any quoted value comes back as it was", async () => {
  const quote = (text) => `"${text.replace(/["\\]/g, "\\$&")}"`;
  const property = fc.property(fc.string({ minLength: 1 }), fc.string(), (realm, service) => {
    expect(parseChallenge(`Bearer realm=${quote(realm)},service=${quote(service)}`)).toEqual({
      scheme: "bearer",
      realm,
      service,
    });
  });
  await fc.assert(property, { seed: 5 });
});

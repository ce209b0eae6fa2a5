import * as fc from "fast-check";
import { expect, test } from "vitest";
import { redirectedLocation } from "./region.ts";

const moved = { status: 301, code: "PermanentRedirect", region: "eu-west-1" };
const redirect = (endpoint, fault) => redirectedLocation({ endpoint, region: "us-east-1" }, fault);

test.each([
  [undefined, undefined],
  ["https://s3.amazonaws.com", "https://s3.eu-west-1.amazonaws.com"],
  ["https://s3.us-east-1.amazonaws.com/", "https://s3.eu-west-1.amazonaws.com"],
  ["https://s3-us-gov-west-1.amazonaws.com", "https://s3.eu-west-1.amazonaws.com"],
  ["https://s3-fips.dualstack.us-east-1.amazonaws.com", "https://s3-fips.dualstack.eu-west-1.amazonaws.com"],
  ["https://s3.us-east-1.example.com", "https://s3.us-east-1.example.com"],
])("the endpoint %s becomes %s", (from, endpoint) => {
  expect(redirect(from, moved)).toEqual({ endpoint, region: "eu-west-1" });
});

test.each([
  [{ status: 307, code: "TemporaryRedirect", region: "eu-west-1" }, "eu-west-1"],
  [{ status: 400, region: "eu-west-1" }, "eu-west-1"],
  [{ status: 400, code: "AuthorizationHeaderMalformed", message: "'us-east-1' is wrong; expecting 'lab'" }, "lab"],
  [{ status: 400, code: "BadDigest", region: "eu-west-1" }, undefined],
  [{ status: 403, code: "AccessDenied", region: "eu-west-1" }, undefined],
  [{ ...moved, region: "us-east-1" }, undefined],
  [{ status: 301 }, undefined],
])("%j leads to region %s", (fault, region) => {
  expect(redirect(undefined, fault)?.region).toBe(region);
});

test("whatever region a store names, no request leaves AWS's domain", async () => {
  await fc.assert(
    fc.property(fc.stringMatching(/^[a-z\d./@:#?-]{0,12}$/), (region) => {
      const endpoint = redirect("https://s3.amazonaws.com", { ...moved, region })?.endpoint ?? "not followed";
      expect(endpoint).toMatch(/^(not followed|https:\/\/s3\.[a-z\d-]+\.amazonaws\.com)$/);
    }),
    { seed: 3 },
  );
});

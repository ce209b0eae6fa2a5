import { parseReference } from "@slipway/image";
import { expect, test } from "vitest";
import { containersOf, podSpecOf, replaceImage } from "./pods.ts";

const digest = `sha256:${"a".repeat(64)}`;
const ours = `harbor.test:8443/acme/operator:2@${digest}`;
const cronJob = (...images) => ({
  object: {
    apiVersion: "batch/v1",
    kind: "CronJob",
    spec: {
      jobTemplate: {
        spec: {
          template: {
            spec: { initContainers: [{ image: images[0] }], containers: images.slice(1).map((image) => ({ image })) },
          },
        },
      },
    },
  },
});
const replaced = (images, repository) =>
  containersOf(
    podSpecOf(
      replaceImage([cronJob(...images)], parseReference(ours), repository && parseReference(repository).repository)[0]
        .object,
    ),
  ).map(({ image }) => image);

test("the repository is matched whatever its tag or digest, and nothing that only looks alike", () => {
  const same = [
    "harbor.test:8443/acme/operator",
    "harbor.test:8443/acme/operator:1",
    `harbor.test:8443/acme/operator@${digest}`,
    "harbor.test:8443/acme/operator:${TAG}",
    "controller:latest",
  ];
  const others = ["harbor.test/acme/operator:1", "harbor.test:8443/acme/operator-proxy:1", "other.test/controller"];
  expect(replaced([...same, ...others])).toEqual([...same.map(() => ours), ...others]);
});

test("Docker Hub's spellings are one repository", () => {
  expect(replaced(["docker.io/library/old:1", "index.docker.io/old", "controller"], "old")).toEqual([
    ours,
    ours,
    "controller",
  ]);
});

test("a pull request's image takes the place of the release's", () => {
  const [{ object }] = replaceImage(
    [cronJob("a.test/op:1")],
    parseReference("a.test/op-pr:2"),
    undefined,
    parseReference("a.test/op").repository,
  );
  expect(containersOf(podSpecOf(object))).toEqual([{ image: "a.test/op-pr:2" }]);
});

test("no match lists the images that were found", () => {
  expect(() => replaced(["a:1", "b:2"])).toThrow("They use a:1 and b:2.");
});

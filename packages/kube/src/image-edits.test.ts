import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { parseReference } from "@slipway/image";
import { expect, test } from "vitest";
import { pointAtImage, readManifestFiles } from "./image-edits.ts";

const name = "harbor.example.com/acme/operator";
const digest = `sha256:${"a".repeat(64)}`;

/** Also requires that a second run changes nothing. */
function point(files, image, replaced) {
  const run = (texts) =>
    Object.fromEntries(
      pointAtImage(
        Object.entries(texts).map(([file, text]) => ({ file, text })),
        parseReference(image),
        replaced && parseReference(replaced).repository,
      ).map(({ file, after }) => [file, after]),
    );
  const once = run(files);
  expect(run(once)).toEqual(once);
  return once;
}

test("containers get the image in their own style, and all else stays", () => {
  const file = (image) => `# image: ${name}:1
kind: ConfigMap
data: { image: "${name}:1" }
---
spec:
  initContainers: [{ image: "${image}" }]
  containers:
    - image:   &shared ${image}   # ours
    - image: *shared
    - image: >-
        ${image}
    - image: ${name}-proxy:1
`;
  expect(point({ "/a.yaml": file(`${name}:1`) }, `${name}:2@${digest}`)).toEqual({
    "/a.yaml": file(`${name}:2@${digest}`),
  });
});

test("replace-image names another repository", () => {
  const file = (image) => `{"spec": {"containers": [{"image": "${image}"}]}}`;
  expect(point({ "/a.json": file("old/operator") }, `${name}:2`, "old/operator")).toEqual({
    "/a.json": file(`${name}:2`),
  });
  expect(() => point({ "/a.json": file("old/operator") }, `${name}:2`)).toThrow("They use old/operator.");
});

test.for([
  [`  newName: ${name}\n  newTag: v1\n`, "1.10", `  newName: ${name}\n  newTag: "1.10"\n`],
  [`  newTag: v1\n`, `v2@${digest}`, `  newName: ${name}\n  newTag: v2@${digest}\n`],
  [
    `  newName: ${name}\n  digest: sha256:b\n`,
    `v2@${digest}`,
    `  newTag: v2\n  newName: ${name}\n  digest: ${digest}\n`,
  ],
  ["", "v2", `  newName: ${name}\n  newTag: v2\n`],
])("a kustomization's %j takes %s, and the container keeps its placeholder", ([before, tag, after]) => {
  const files = (entry) => ({
    "/kustomization.yaml": `images:\n- name: controller # c\n${entry}`,
    "/a.yaml": "containers:\n- image: controller:latest\n",
  });
  expect(point(files(before), `${name}:${tag}`)).toEqual(files(after));
});

test("a kustomize folder stands for the files that it names", async () => {
  const root = mkdtempSync(join(tmpdir(), "kustomize-"));
  for (const folder of ["default", "manager"]) mkdirSync(join(root, folder));
  const files = {
    "default/kustomization.yaml": "resources: [../manager]",
    "manager/kustomization.yaml": "resources: [used.yaml]",
    "manager/used.yaml": "",
    "manager/unused.yaml": "",
  };
  for (const [file, text] of Object.entries(files)) writeFileSync(join(root, file), text);
  expect((await readManifestFiles([join(root, "default")])).map(({ file }) => relative(root, file))).toEqual(
    Object.keys(files).slice(0, 3),
  );
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { writeZip } from "../../packages/provider/src/build/zip.ts";
import { configMap, createMany, manifest, newNamespace, things } from "../e2e/support/cluster.ts";
import { folderWith, unique } from "../e2e/support/programs.ts";
import { median, profiled, race, spread } from "./measure.ts";
import { signingKey } from "./provider.ts";

const range = (count) => Array.from({ length: count }, (_, index) => index);

/** Each takes a size, sets that much up, and returns the run to measure. */
const loads = {
  async "published versions"(count) {
    const [s3, namespace, env] = [
      new S3Client({ region: "us-east-1", forcePathStyle: true }),
      unique("n"),
      await signingKey(),
    ];
    const put = (key, Body) =>
      s3.send(
        new PutObjectCommand({
          Bucket: process.env.SANDBOX_BUCKET,
          Key: `v1/providers/${namespace}/demo/${key}`,
          Body,
        }),
      );
    const versions = range(count).map((index) => ({
      version: `0.${index}.0`,
      protocols: ["6.0"],
      platforms: [{ os: "linux", arch: "amd64" }],
    }));
    for (const { version } of versions) await put(`${version}/download/linux/amd64`, "{}");
    await put("versions", JSON.stringify({ versions }));
    return async (round) => {
      const cwd = folderWith();
      writeFileSync(join(cwd, "binary"), "#!/bin/sh\n");
      await writeZip(
        join(cwd, "binary"),
        "terraform-provider-demo",
        join(cwd, `terraform-provider-demo_1.0.${round}_linux_amd64.zip`),
      );
      return profiled(
        [
          "provider-publish",
          "--artifacts=.",
          `--provider=${process.env.SANDBOX_PROVIDER_HOST}/${namespace}/demo`,
          `--bucket=${process.env.SANDBOX_BUCKET}`,
        ],
        { cwd, env },
      );
    };
  },
  async manifests(count) {
    const { name } = await newNamespace();
    return (round) => {
      const files = range(count).map((index) => [
        `${index}.yaml`,
        manifest(configMap(`c${index}`, { round: String(round) })),
      ]);
      return profiled(["operator-deploy", "--manifests=.", `--namespace=${name}`], {
        cwd: folderWith(Object.fromEntries(files)),
      });
    };
  },
  async "live objects"(count) {
    const [kind, { name }] = [things(), await newNamespace()];
    const cwd = folderWith({
      "old.yaml": manifest(kind.crd({ note: { type: "string" } })),
      "new.yaml": manifest(kind.crd({})),
    });
    await profiled(["crd-apply", "--crds=old.yaml"], { cwd });
    await createMany(
      `/apis/${kind.group}/v1/namespaces/${name}/things`,
      range(count).map((index) => kind.instance(`t${index}`, { note: "kept" })),
    );
    return () => profiled(["crd-check", "--crds=new.yaml"], { cwd, status: 1 });
  },
  examples(count) {
    const cwd = folderWith(
      Object.fromEntries(
        range(count).map((index) => [`examples/${index}/main.tf`, 'resource "terraform_data" "a" {}\n']),
      ),
    );
    return () => profiled(["terraform-apply", "--mode=test"], { cwd });
  },
};

export async function growth() {
  const rows = [];
  for (const [name, usual, target] of [
    ["published versions", 100, 1.2],
    ["manifests", 20, 10],
    ["live objects", 1000, 10],
    ["examples", 3, 10],
  ]) {
    const { small, large } = await race(
      { small: await loads[name](usual), large: await loads[name](usual * 10) },
      { warmUp: false },
    );
    const [few, many] = [small, large].map((samples) => samples.map(({ seconds }) => seconds));
    const [ratio, peak] = [median(many) / median(few), Math.max(...large.map(({ megabytes }) => megabytes))];
    rows.push([
      `${usual * 10} ${name}`,
      `${spread(many)}, ${peak.toFixed(0)} MB`,
      `${usual}: ${spread(few)}`,
      ratio.toFixed(2),
      `${target}, 250 MB ${ratio <= target && peak < 250 ? "met" : "missed"}`,
    ]);
  }
  return rows;
}

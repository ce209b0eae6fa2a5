import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runWorkflow } from "../../demo/act.ts";
import { apiForward, commitAll, setUpTeam } from "../../demo/team.ts";
import { bundle, edit, must, ship } from "../support/programs.ts";

const steps = "crd-generate crd-apply image-publish operator-deploy provider-build provider-publish terraform-apply";
const read = (object, path) => must("kubectl", ["get", object, "--namespace=sample", `--output=jsonpath={${path}}`]);

test(
  "a field that is added to the API and the provider reaches the cluster through an example",
  { tags: "long" },
  async () => {
    const team = await setUpTeam(bundle);
    const at = (path) => join(team.repository, path);
    const release = async (version) => {
      const args = ["workflow_dispatch", "--workflows=.github/workflows/ship.yml", `--input=version=${version}`];
      const run = await runWorkflow({ ...team, slipway: bundle, args });
      expect(run.status, run.log).toBe(0);
      expect(run.steps.map(({ name }) => name).join(" ")).toContain(steps);
      return run;
    };
    expect(existsSync(join(bundle, "node_modules"))).toBe(false);

    const first = await release("0.1.0");
    expect(first.log).toMatch(/Installed localhost:8443\/slipway\/sample v0\.1\.0 \(self-signed, key ID [\dA-F]{16}\)/);
    expect(await read("functions.sample.slipway.test/hello", ".status.phase")).toBe("Ready");
    expect(await read("jobs.sample.slipway.test/extract-nightly", ".spec.timeoutSec")).toBe("120");
    const firstImage = await read("deployment/operator", ".spec.template.spec.containers[0].image");
    expect(firstImage).toMatch(/^127\.0\.0\.1:5000\/sample\/operator:0\.1\.0@sha256:[\da-f]{64}$/);
    expect(await read("deployment/operator", ".spec.template.spec.imagePullSecrets[*].name")).toBe("registry-auth");

    edit(at("api/v1alpha1/job_types.go"), 'json:"timeoutSec"`', '$&\n\tArgs []string `json:"args,omitempty"`');
    edit(
      at("terraform/provider/job.go"),
      'json:"timeoutSec"`',
      '$&\n\tArgs []string `tfsdk:"args" json:"args,omitempty"`',
    );
    edit(
      at("terraform/provider/job.go"),
      '"function":  ',
      '"args": schema.ListAttribute{Optional: true, ElementType: types.StringType},\n$&',
    );
    edit(
      at("terraform/provider/job.go"),
      'int64default"',
      '$&\n\t"github.com/hashicorp/terraform-plugin-framework/types"',
    );
    edit(at("examples/function/main.tf"), "timeout_sec = 30", '$&\n  args = ["--loud", "world"]');
    await commitAll(team.repository, "Give jobs arguments");

    const second = await release("0.1.1");
    expect(second.steps.find(({ name }) => name === "crd-generate").log).toContain("Files: 2 updated");
    expect(second.log).toContain("Installed localhost:8443/slipway/sample v0.1.1");
    expect(await read("jobs.sample.slipway.test/greet", ".spec.args")).toBe('["--loud","world"]');
    expect(await read("deployment/operator", ".spec.template.spec.containers[0].image")).not.toContain(
      firstImage.split("@")[1],
    );

    // From a terminal, with state that lasts: a changed code_hash updates the function in place.
    const env = {
      SLIPWAY_TERRAFORM_ENV: `SAMPLE_TOKEN=${team.secrets.SAMPLE_TOKEN}`,
      SLIPWAY_PORT_FORWARD: apiForward,
    };
    const apply = (mode) =>
      ship(
        "terraform-apply",
        { examples: "examples/function", mode, "allow-local-state": true },
        { cwd: team.repository, env },
      );
    await apply("apply");
    const before = await read("functions.sample.slipway.test/hello", ".status.deployedHash");
    edit(at("examples/function/hello.js"), "Hello", "Ahoy");
    const updated = await apply("apply");
    expect(updated.outputs.results).toMatchObject([{ example: "examples/function", add: 0, change: 1, remove: 0 }]);
    expect(updated.outputs.outputs).toEqual({ "examples/function": { phase: "Ready" } });
    expect(await read("functions.sample.slipway.test/hello", ".status.deployedHash")).not.toBe(before);
    await apply("destroy");
    expect(await read("functions.sample.slipway.test", ".items[*].metadata.name")).toBe("extract");

    const api = `http://${await read("service/operator", ".spec.clusterIP")}:8080`;
    expect((await fetch(`${api}/v1/functions/extract`)).status).toBe(401);
  },
);

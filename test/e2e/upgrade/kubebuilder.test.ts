import { join } from "node:path";
import { expect, test } from "vitest";
import { commitAll } from "../../demo/team.ts";
import { until } from "../../sandbox/processes.ts";
import { installCertManager } from "../support/cert-manager.ts";
import { kubectl } from "../support/cluster.ts";
import { newImage } from "../support/images.ts";
import { edit, folderWith, must, root, ship, slipway } from "../support/programs.ts";
import { loginEnv } from "../support/upgrade.ts";

test(
  "a kubebuilder project with webhooks and leader election is tested with its own samples",
  { tags: "long" },
  async () => {
    const [cwd, namespace] = [folderWith(), "guestbook-system"];
    const offline = { GOPROXY: `file://${await must("go", ["env", "GOMODCACHE"])}/cache/download`, GOSUMDB: "off" };
    await must(join(root, "test/sandbox/scaffold-kubebuilder"), [cwd], { env: offline });
    await must("git", ["init", "--quiet", "--initial-branch=main"], { cwd });
    edit(join(cwd, "Dockerfile"), /BASE_IMAGE=golang:\S+/, "BASE_IMAGE=golang-kubebuilder:1.26");
    edit(join(cwd, "Dockerfile"), /FROM gcr.io\/distroless\S+/, "FROM scratch");
    const controller = join(cwd, "internal/controller/guestbook_controller.go");
    edit(
      controller,
      "// TODO(user): your logic here",
      `var book webappv1.Guestbook
    if err := r.Get(ctx, req.NamespacedName, &book); err != nil { return ctrl.Result{}, client.IgnoreNotFound(err) }
    book.Status.Conditions = []metav1.Condition{{Type: "Ready", Status: "True", Reason: "Seen", LastTransitionTime: book.CreationTimestamp}}
    if err := r.Status().Update(ctx, &book); err != nil { return ctrl.Result{}, err }`,
    );
    edit(controller, '"context"', '$&\nmetav1 "k8s.io/apimachinery/pkg/apis/meta/v1"');
    for (const version of ["v1", "v2"])
      edit(join(cwd, `config/samples/webapp_${version}_guestbook.yaml`), /# TODO.*/, "foo: bar");
    await ship("init", { actions: "OWNER/slipway@v1", image: newImage(), "pull-secret": "auth" }, { cwd });
    await commitAll(cwd, "Scaffold");
    edit(controller, 'Status: "True"', 'Status: "False", Message: "no licence"');

    const certManager = await installCertManager(namespace);
    const actAsCertManager = async () => {
      await until(
        "the operator",
        () => kubectl(["get", "deployments", `--namespace=${namespace}`, "--output=name"]),
        400_000,
      );
      await certManager.issueCertificates();
      await until("the webhooks", () => kubectl(["get", "validatingwebhookconfigurations", "--output=name"]), 120_000);
      await certManager.injectBundles();
    };
    const running = slipway("upgrade-test", { "settle-time": 3 }, { cwd, env: { ...offline, ...loginEnv } });
    await Promise.race([running, actAsCertManager()]);
    const { status, stderr, outputs } = await running;
    expect(outputs.findings, stderr).toMatchObject([
      {
        rule: "not-ready",
        subject: `guestbook/guestbook-sample in ${namespace}`,
        path: ".status.conditions.Ready",
        message: expect.stringContaining("no licence"),
      },
    ]);
    expect([status, outputs["can-roll-back"]]).toEqual([1, "true"]);
    expect(outputs.steps.filter((step) => step.status !== "done").map(({ id }) => id)).toEqual(["compare"]);
  },
);

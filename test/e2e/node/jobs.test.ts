import { beforeAll, describe, expect, test } from "vitest";
import { configMap, workload } from "../support/cluster.ts";
import { registry } from "../support/images.ts";
import { actionsOf, pullingNamespace, pushBusybox } from "../support/pod-images.ts";

const image = `${registry}/tests/jobs:1`;
beforeAll(() => pushBusybox(image));

const job = (script, spec, container) => ({
  apiVersion: "batch/v1",
  kind: "Job",
  metadata: { name: "migrate" },
  spec: {
    backoffLimit: 0,
    template: {
      spec: {
        restartPolicy: "Never",
        terminationGracePeriodSeconds: 1,
        containers: [{ name: "main", image, command: ["/busybox", "sh", "-c", script], ...container }],
      },
    },
    ...spec,
  },
});

describe.concurrent("Jobs", () => {
  test("one is awaited, left alone while it is the same, and replaced when its template changes", async () => {
    const namespace = await pullingNamespace();
    const uid = async () => (await namespace.get("job/migrate")).metadata.uid;
    expect((await namespace.deploy([job("sleep 3")])).status).toBe(0);
    expect((await namespace.get("job/migrate")).status.succeeded).toBe(1);
    const first = await uid();
    expect(actionsOf(await namespace.deploy([job("sleep 3")]))["Job/migrate"]).toBe("unchanged");
    expect(actionsOf(await namespace.deploy([job("true")], { "dry-run": true }))["Job/migrate"]).toBe("replaced");
    expect(await uid()).toBe(first);
    expect(actionsOf(await namespace.deploy([job("true")]))["Job/migrate"]).toBe("replaced");
    expect(await uid()).not.toBe(first);
  });

  test("one that fails fails the step with its log, is rolled back around, and runs again in the next deploy", async () => {
    const namespace = await pullingNamespace();
    const release = (ok) => [
      configMap("settings", { OK: ok }),
      job('echo "ok is $OK"; $OK', {}, { envFrom: [{ configMapRef: { name: "settings" } }] }),
    ];
    await namespace.apply(configMap("settings", { OK: "earlier" }));
    const { status, stderr } = await namespace.deploy(release("false"));
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/job\/migrate in \S+ failed: .*exit code 1[^]*ok is false/),
    ]);
    expect((await namespace.get("configmap/settings")).data.OK).toBe("earlier");
    const again = await namespace.deploy(release("true"));
    expect([again.status, actionsOf(again)["Job/migrate"]]).toEqual([0, "replaced"]);
  });

  test("one that still runs is not replaced, and nothing is written", async () => {
    const namespace = await pullingNamespace();
    expect((await namespace.deploy([job("sleep 600")], { "rollout-timeout": 3 })).stderr).toContain(
      "did not end in 3 s",
    );
    const { status, stderr } = await namespace.deploy([configMap("new", {}), job("true")]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/still running[^]*kubectl delete job\/migrate/)]);
    expect(await namespace.get("configmap/new")).toBeNull();
    await namespace.kubectl(["delete", "job/migrate"]);
  });

  test("one that is stuck on a bad image fails at once, and does not block the deploy that fixes it", async () => {
    const namespace = await pullingNamespace();
    expect((await namespace.deploy([job("true", {}, { image: `${image}-missing` })])).stderr).toMatch(
      /did not start: \S+ has no image/,
    );
    expect((await namespace.deploy([job("true")])).status).toBe(0);
  });

  test.for([
    ["true", 0],
    ["false", 1],
  ])("one that is deleted as `%s` ends gives exit code %i", async ([script, status]) => {
    const namespace = await pullingNamespace();
    const ran = await namespace.deploy([job(script, { ttlSecondsAfterFinished: 0 })]);
    expect(ran.status, ran.stderr).toBe(status);
    expect(ran.stderr).not.toContain("not known");
  });
});

describe.concurrent("pods that a deploy does not replace", () => {
  test("are named when a key that they use changes, with a command that works", async () => {
    const namespace = await pullingNamespace();
    const env = [{ name: "LEVEL", valueFrom: { configMapKeyRef: { name: "settings", key: "level" } } }];
    const release = (data, args) => [configMap("settings", data), workload({ image, env, args })];
    await namespace.deploy(release({ level: "info", other: "1" }));
    expect((await namespace.deploy(release({ level: "info", other: "2" }))).stderr).not.toContain("warning");
    expect((await namespace.deploy(release({ level: "warn" }, ["new"]))).stderr).not.toContain("warning");
    for (const dryRun of [true, false]) {
      const { status, stderr } = await namespace.deploy(release({ level: "debug" }, ["new"]), { "dry-run": dryRun });
      expect([status, stderr]).toEqual([
        0,
        expect.stringMatching(/pods of deployment\/app are not restarted. They still run with the old values/),
      ]);
      if (!dryRun) expect(await namespace.kubectl(/kubectl (.*)/.exec(stderr)[1].split(" "))).toContain("restarted");
    }
  });

  test("an evicted one does not count against a rollout", async () => {
    const namespace = await pullingNamespace();
    await namespace.deploy([workload({ image })]);
    const { metadata, spec } = (await namespace.get("pods")).items[0];
    // On no node, so that no kubelet corrects its status.
    const pod = {
      apiVersion: "v1",
      kind: "Pod",
      metadata: { name: "evicted" },
      spec: { containers: [{ name: "main", image: spec.containers[0].image }], nodeSelector: { no: "node" } },
    };
    await namespace.apply(pod);
    const patch = (body, ...flags) =>
      namespace.kubectl(["patch", "pod/evicted", "--type=merge", `--patch=${JSON.stringify(body)}`, ...flags]);
    await patch({ status: { phase: "Failed", reason: "Evicted" } }, "--subresource=status");
    await patch({ metadata: { labels: metadata.labels, ownerReferences: metadata.ownerReferences } });

    await namespace.deploy([workload({ image, args: ["other"] })]);
    const { status, stderr } = await namespace.deploy([workload({ image })], { "rollout-timeout": 60 });
    expect(status, stderr).toBe(0);
    expect((await namespace.get("pod/evicted")).status.phase).toBe("Failed");
  });
});

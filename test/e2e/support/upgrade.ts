// A copy of the sample for upgrade-test, and the faults that can be planted in it.
import { randomBytes } from "node:crypto";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { apiForward, commitAll, copySample } from "../../demo/team.ts";
import { pullEnv } from "./pod-images.ts";
import { account } from "./images.ts";
import { edit, folderWith, must } from "./programs.ts";

export const loginEnv = {
  ...pullEnv,
  SLIPWAY_PULL_USERNAME: account.username,
  SLIPWAY_REGISTRY_USERNAME: account.username,
  SLIPWAY_REGISTRY_PASSWORD: account.password,
};

/** Its branch main is the base, and the branch `change` is checked out. */
export async function sampleToUpgrade() {
  const cwd = await copySample();
  const token = randomBytes(16).toString("hex");
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "sample-api" }, stringData: { token } };
  folderWith({ "hack/throwaway.json": JSON.stringify(secret) }, cwd);
  const settings = [
    `port-forward: ${apiForward}`,
    "prerequisites: hack/throwaway.json",
    `upgrade-env: SAMPLE_TOKEN=${token}`,
  ];
  appendFileSync(join(cwd, "slipway.yaml"), `${settings.join("\n")}\n`);
  await commitAll(cwd, "Set up the upgrade test");
  const git = (...args) => must("git", args, { cwd });
  return {
    cwd,
    git,
    /** Commits what `change` does, on a new branch from main. */
    async propose(change) {
      await git("switch", "--discard-changes", "--force-create", "change", "main");
      await change((file, from, to) => edit(join(cwd, file), from, to), cwd);
      await commitAll(cwd, "Change");
    },
  };
}

const controller = "internal/controller/function.go";
const reconcile = /(?<=function \*v1alpha1.Function\) \(ctrl.Result, error\) \{\n)/;

export const changes = {
  harmless(change) {
    change("cmd/main.go", "the operator stopped", `the operator stopped ${crypto.randomUUID()}`);
    change("terraform/provider/client.go", '"not found', `"not found ${crypto.randomUUID()}`);
  },
  "a changed default"(change) {
    change(
      "internal/controller/job.go",
      "\tvar function v1alpha1.Function",
      "\tif job.Spec.TimeoutSec < 120 {\n\t\tjob.Spec.TimeoutSec = 120\n\t\treturn ctrl.Result{}, c.Update(ctx, job)\n\t}\n$&",
    );
  },
  "a new label"(change) {
    change(controller, /(?<=pod.Labels = .*function.Name)/, ', "tier": "functions"');
  },
  "a new selector"(change) {
    change(controller, /"function": function.Name/g, '$&, "tier": "functions"');
  },
  "a reconcile loop"(change) {
    change(controller, '"context"', '$&\n\t"time"');
    change(
      controller,
      "\t\treturn ctrl.SetControllerReference",
      '\t\tmetav1.SetMetaDataAnnotation(&deployment.ObjectMeta, "reconciled-at", time.Now().Format(time.StampMilli))\n\t\ttime.Sleep(100 * time.Millisecond)\n$&',
    );
  },
  "a renamed field of the REST API"(change) {
    const rest = "internal/rest/rest.go";
    change(rest, '"crypto/subtle"', '"bytes"\n\t$&');
    change(
      rest,
      "_ = json.NewEncoder(w).Encode(object)",
      'body, _ := json.Marshal(object)\n\t\t\t_, _ = w.Write(bytes.ReplaceAll(body, []byte(`"codeHash"`), []byte(`"codeDigest"`)))',
    );
    change(
      rest,
      "json.NewDecoder(r.Body)",
      'json.NewDecoder(bytes.NewReader(bytes.ReplaceAll(sent, []byte("codeDigest"), []byte("codeHash"))))',
    );
    change(rest, "var wanted Spec", "$&\n\t\tsent, _ := io.ReadAll(r.Body)");
    change(rest, '"errors"', '$&\n\t"io"');
    change("terraform/provider/function.go", 'json:"codeHash"', 'json:"codeDigest"');
  },
  "a stuck finalizer"(change) {
    change(
      controller,
      '\t"sigs.k8s.io/controller-runtime/pkg/reconcile"',
      '\t"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"\n$&',
    );
    change(
      controller,
      reconcile,
      '\tif function.DeletionTimestamp == nil && controllerutil.AddFinalizer(function, "sample.slipway.test/cleanup") {\n\t\treturn ctrl.Result{}, c.Update(ctx, function)\n\t}\n',
    );
  },
  "a new storage version"(change, cwd) {
    const read = (file) => readFileSync(join(cwd, "api/v1alpha1", file), "utf8").replaceAll("v1alpha1", "v1");
    const group = read("groupversion.go").replace(", &Job{}, &JobList{}", "");
    folderWith({ "api/v1/groupversion.go": group }, cwd);
    writeFileSync(
      join(cwd, "api/v1/function_types.go"),
      read("function_types.go").replace("// +kubebuilder:subresource:status", "$&\n// +kubebuilder:storageversion"),
    );
  },
};

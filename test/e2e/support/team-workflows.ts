import { join } from "node:path";
import { commitAll, setUpTeam } from "../../demo/team.ts";
import { kubectl } from "./cluster.ts";
import { hostOn } from "./forge.ts";
import { bundle, edit, must, ship } from "./programs.ts";
import { runStarter } from "./starter-workflows.ts";

/**
 * A copy of the sample, with its own namespace, image and provider, that is hosted on Gitea and has the workflows of
 * `init`. `entry` is the Slipway whose `init` writes them. They always run today's actions.
 */
export async function teamWithWorkflows(name, gitea, { entry } = {}) {
  const team = await setUpTeam(bundle, name);
  const cwd = team.repository;
  await ship("init", { actions: "OWNER/slipway@main" }, { cwd, entry });
  edit(join(cwd, ".github/workflows/release.yml"), "allow-local-state: false", "allow-local-state: true");
  edit(join(cwd, "slipway.yaml"), /$/, "platforms: linux/amd64\n");
  await commitAll(cwd, "Set up Slipway");
  const forge = await hostOn(gitea, cwd);

  async function run(eventName, file, event, secrets) {
    const vars = { ...team.vars, PULL_USERNAME: team.vars.REGISTRY_USERNAME };
    const all = { GITHUB_TOKEN: gitea.token, ...secrets };
    const ran = await runStarter({ cwd, forge, eventName, file, event, secrets: all, vars });
    return { ...ran, cache: JSON.parse(/^cache (\{.*)/m.exec(ran.log)?.[1] ?? "null") };
  }
  const secretsFor = (environment) => ({
    ...team.secrets,
    KUBECONFIG: undefined,
    [`${environment}_KUBECONFIG`]: team.secrets.KUBECONFIG,
    [`${environment}_TERRAFORM_ENV`]: `SAMPLE_ENDPOINT=${team.vars.SAMPLE_ENDPOINT}\nSAMPLE_TOKEN=${team.secrets.SAMPLE_TOKEN}`,
    PULL_PASSWORD: team.secrets.REGISTRY_PASSWORD,
  });
  const get = (what, path) => kubectl(["get", what, `--namespace=${name}`, `--output=jsonpath={${path}}`]);

  return {
    cwd,
    forge,
    runningImage: () => get("deployment/operator", ".spec.template.spec.containers[0].image"),
    functions: () => get(`functions.${name}.slipway.test`, ".items[*].metadata.name"),

    /** Opens a pull request with what `change` does to main, and leaves it checked out. */
    async pullRequest(change) {
      await must("git", ["switch", "--detach", "main"], { cwd });
      await change();
      await commitAll(cwd, "Change");
      const pull = await forge.propose();
      const event = (more) => ({ action: "synchronize", number: pull.number, pull_request: { ...pull, ...more } });
      const fork = { head: { ...pull.head, repo: { full_name: "stranger/operator" } } };
      return {
        comments: async () => (await forge.comments(pull.number)).map(({ body }) => body),
        run: (more) => run("pull_request", "pr-deploy.yml", event(more), secretsFor("STAGING")),
        runFromFork: () => run("pull_request", "pr-deploy.yml", event(fork), {}),
      };
    },

    async release(ref = "refs/heads/main") {
      await must("git", ["switch", "main"], { cwd });
      const inputs = { version: "minor", tag: "1.0.0", environment: "production", "allow-crd": "" };
      return run("workflow_dispatch", "release.yml", { ref, inputs }, secretsFor("PRODUCTION"));
    },
  };
}

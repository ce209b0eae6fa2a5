import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { commitAll, setUpTeam } from "../demo/team.ts";
import { edit, folderWith, root } from "../e2e/support/programs.ts";
import { race, row, timed } from "./measure.ts";
import { platforms, signingKey } from "./provider.ts";

export async function team(name, script) {
  const [{ repository: cwd, secrets, vars }, key] = await Promise.all([setUpTeam(root, name), signingKey()]);
  const api = { SAMPLE_ENDPOINT: vars.SAMPLE_ENDPOINT, SAMPLE_TOKEN: secrets.SAMPLE_TOKEN };
  const env = {
    ...key,
    ...api,
    DOCKER_CONFIG: folderWith(),
    CI: undefined,
    SLIPWAY_PLATFORMS: platforms.join(),
    SLIPWAY_REGISTRY_USERNAME: vars.REGISTRY_USERNAME,
    SLIPWAY_REGISTRY_PASSWORD: secrets.REGISTRY_PASSWORD,
    SLIPWAY_PULL_USERNAME: vars.REGISTRY_USERNAME,
    SLIPWAY_PULL_PASSWORD: secrets.REGISTRY_PASSWORD,
  };
  cpSync(process.env.DOCKER_CONFIG, env.DOCKER_CONFIG, { recursive: true });
  appendFileSync(join(cwd, ".gitignore"), ".terraform.lock.hcl\n");
  let version;
  const again = () => timed(script(version), { cwd, env });
  const change = async (round) => {
    version = `0.1.${round}`;
    edit(join(cwd, "cmd/main.go"), /the operator stopped[^"]*/, `the operator stopped ${crypto.randomUUID()}`);
    edit(join(cwd, "terraform/provider/client.go"), /"not found[^"]*/, `"not found ${crypto.randomUUID()}`);
    await commitAll(cwd, "Change a line in each");
    return again();
  };
  return { change, again };
}

const runbook = (manner) =>
  team(
    manner,
    (version) => `${join(import.meta.dirname, "runbook")} ${manner} ${manner} ${version} ${platforms.join(" ")}`,
  );

export async function release() {
  // Slipway goes first, and writes the discovery document for all.
  const ours = await team("slipped", (version) => `slipway pipeline --version ${version}`);
  const [checked, unchecked] = [await runbook("checked"), await runbook("unchecked")];
  const rows = async (work, run, target, options) => {
    const times = await race({ ours: ours[run], checked: checked[run], unchecked: unchecked[run] }, options);
    return [
      row(work, times.ours, "the runbook", times.checked, target),
      row("The same", times.ours, "the runbook without checks", times.unchecked),
    ];
  };
  return [
    ...(await rows("A one-line change, from commit to applied", "change", 0.5)),
    ...(await rows("The same release again", "again", 0.1, { warmUp: false })),
  ];
}

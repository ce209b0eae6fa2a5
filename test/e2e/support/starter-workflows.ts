import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runWorkflow } from "../../demo/act.ts";
import { bundle, folderWith } from "./programs.ts";

/**
 * The setup and cache actions download from the internet. The sandbox has the tools on PATH, so here they only say
 * which cache they were asked for.
 */
function standIns(cwd) {
  const idle = folderWith({
    "action.yml": "name: Stand-in\nruns: { using: node24, main: main.js }\n",
    "main.js": `const { INPUT_KEY: key, INPUT_PATH: paths, "INPUT_RESTORE-KEYS": others } = process.env;
      if (key) console.log("cache", JSON.stringify({ key, paths: paths.trim().split("\\n"), others: others.trim().split("\\n") }));`,
  });
  const pinned = readFileSync(join(cwd, ".github/workflows/pipeline.yml"), "utf8").match(/\S+\/(setup-\w+|cache)@\w+/g);
  return pinned.map((action) => `--local-repository=${action}=${idle}`);
}

/** Runs a workflow that `slipway init` wrote. `used` lists Slipway's actions that ran. */
export async function runStarter({ cwd, forge, eventName, file, event, secrets, vars = {} }) {
  const args = [
    eventName,
    `--workflows=.github/workflows/${file}`,
    `--eventpath=${join(folderWith({ event: JSON.stringify(event) }), "event")}`,
    ...standIns(cwd),
    ...Object.entries(forge.env).map(([name, value]) => `--env=${name}=${value}`),
  ];
  const ran = await runWorkflow({ repository: cwd, slipway: bundle, args, secrets, vars });
  return { ...ran, used: ran.steps.flatMap(({ name }) => /actions\/([a-z-]+)@main/.exec(name)?.[1] ?? []) };
}

import { join } from "node:path";
import { stepNames } from "../../packages/pipeline/src/catalog.ts";
import { folderWith, must, root, start } from "../e2e/support/programs.ts";
import { command, median, race, row } from "./measure.ts";

const cwd = folderWith();

async function cpuSeconds(...args) {
  const { stderr } = await start(
    "bash",
    ["-c", 'TIMEFORMAT="%U %S"; time node "$@" >/dev/null 2>&1', "bash", ...args],
    { cwd, env: { KUBECONFIG: undefined, NODE_EXTRA_CA_CERTS: undefined } },
  );
  return stderr.split(" ").reduce((sum, part) => sum + Number(part), 0);
}

/** An unknown flag makes a step load, check all its inputs and needs, and stop before its work. */
export async function startUp() {
  const steps = stepNames.map((step) => [step, () => cpuSeconds(command, step, "--stop-here")]);
  const { node, ...times } = await race({ node: () => cpuSeconds("--eval", ""), ...Object.fromEntries(steps) });
  const [[slowest, worst]] = Object.entries(times).sort(([, a], [, b]) => median(b) - median(a));
  const megabytes = Number.parseInt(await must("du", ["--bytes", "--summarize", join(root, "dist")])) / 1e6;
  return [
    row(`CPU time to start the slowest step, ${slowest}`, worst, "bare node", node, 3.5),
    ["Size of `dist/`", `${megabytes.toFixed(1)} MB`, "", "", `8 MB ${megabytes < 8 ? "met" : "missed"}`],
  ];
}

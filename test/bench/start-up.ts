import { join } from "node:path";
import { loadSteps } from "../../packages/entry/src/catalog.ts";
import { folderWith, must, root, start } from "../e2e/support/programs.ts";
import { command, median, race, row, runs } from "./measure.ts";

/** Either is enough: the CPU time, or its ratio to that of bare Node. */
const target = { seconds: 0.5, ratio: 6 };

const cwd = folderWith({
  "probe.cjs": 'process.on("exit", () => process._rawDebug("cpu", JSON.stringify(process.cpuUsage())));',
});

/** The CPU seconds of node itself, and with the programs that it started. */
async function cpuSeconds(args, status, more) {
  const env = { KUBECONFIG: undefined, NODE_EXTRA_CA_CERTS: undefined, ...more };
  const script = 'TIMEFORMAT="all %U %S"; time node --require ./probe.cjs "$@"';
  const ran = await start("bash", ["-c", script, "bash", ...args], { cwd, env });
  if (ran.status !== status) throw new Error(`${args.join(" ")} exited with ${ran.status}:\n${ran.stderr}`);
  const { user, system } = JSON.parse(/^cpu (.*)/m.exec(ran.stderr)[1]);
  const [, ...all] = /^all (\S+) (\S+)/m.exec(ran.stderr);
  return { own: (user + system) / 1e6, all: Number(all[0]) + Number(all[1]) };
}

/** An unknown input makes a step load, check all its inputs and needs, and stop before its work. */
export async function startUp() {
  const runner = { "INPUT_STOP-HERE": "true", RUNNER_TEMP: cwd };
  const starts = [...(await loadSteps())].flatMap(([name, { terminalOnly }]) => [
    [`\`slipway ${name}\``, () => cpuSeconds([command, name, "--stop-here"], 2)],
    ...(terminalOnly
      ? []
      : [[`the action \`${name}\``, () => cpuSeconds([join(root, "actions", name, "main.js")], 2, runner)]]),
  ]);
  const { node, ...steps } = await race(
    { node: () => cpuSeconds(["--eval", ""], 0), ...Object.fromEntries(starts) },
    { times: runs * 3 },
  );
  const slowest = (figure, work) => {
    const of = (samples) => samples.map((one) => one[figure]);
    const [name] = Object.keys(steps).toSorted((a, b) => median(of(steps[b])) - median(of(steps[a])));
    const isMet = median(of(steps[name])) <= Math.max(target.seconds, target.ratio * median(of(node)));
    const verdict = figure === "own" ? `${target.seconds} s or ${target.ratio} ${isMet ? "met" : "missed"}` : "";
    return row(`${work}: ${name}`, of(steps[name]), "bare node", of(node)).with(-1, verdict);
  };
  const megabytes = Number.parseInt(await must("du", ["--bytes", "--summarize", join(root, "dist")])) / 1e6;
  return [
    slowest("own", "CPU time of the slowest start-up"),
    slowest("all", "The slowest with the tools that it asks for their versions"),
    ["Size of `dist/`", `${megabytes.toFixed(1)} MB`, "", "", `8 MB ${megabytes < 8 ? "met" : "missed"}`],
  ];
}

import { join } from "node:path";
import { root, start } from "../e2e/support/programs.ts";

export const runs = Number(process.env.BENCH_RUNS ?? 5);
export const command = join(root, "bin/slipway.js");

const peakProbe = encodeURIComponent('process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS))');

/** Runs a shell script that must end with `status`, and returns its seconds. */
export async function timed(script, { status = 0, ...options } = {}) {
  const ran = await start("bash", ["-euo", "pipefail", "-c", script], options);
  if (ran.status !== status) throw new Error(`${script}\nexited with ${ran.status}:\n${ran.stdout}${ran.stderr}`);
  if (process.env.BENCH_VERBOSE) console.error(ran.stderr);
  return ran.seconds;
}

/** The seconds and the peak megabytes of one step of the committed bundle. */
export async function profiled(args, { status = 0, ...options } = {}) {
  const ran = await start(process.execPath, [`--import=data:text/javascript,${peakProbe}`, command, ...args], options);
  if (ran.status !== status) throw new Error(`slipway ${args.join(" ")} exited with ${ran.status}:\n${ran.stderr}`);
  return { seconds: ran.seconds, megabytes: (Number(/peak (\d+)/.exec(ran.stderr)[1]) * 1024) / 1e6 };
}

/** Runs the contenders in turn, so that a machine that slows down slows them all. Each returns its own figure. */
export async function race(contenders, { warmUp = true, times = runs } = {}) {
  const samples = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = warmUp ? 0 : 1; round <= times; round++) {
    for (const [name, contender] of Object.entries(contenders)) {
      const figure = await contender(round);
      if (round > 0) samples[name].push(figure);
    }
  }
  return samples;
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function spread(values) {
  const show = (value) => value.toFixed(value < 10 ? 2 : 1);
  return values.length === 1
    ? `${show(values[0])} s`
    : `${show(median(values))} s (${show(Math.min(...values))}–${show(Math.max(...values))})`;
}

/** A line of the table. The target is the most that Slipway's median may be, as a share of the peer's. */
export function row(work, ours, peer, theirs, target) {
  const ratio = median(ours) / median(theirs);
  return [
    work,
    spread(ours),
    `${peer}: ${spread(theirs)}`,
    ratio.toFixed(2),
    target ? `${target} ${ratio <= target ? "met" : "missed"}` : "",
  ];
}

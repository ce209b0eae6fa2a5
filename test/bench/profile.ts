// Where the time of a build and of a release goes.
import { readdirSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { deflateRaw } from "node:zlib";
import { nameOf } from "../../packages/report/src/report.ts";
import { folderWith } from "../e2e/support/programs.ts";
import { median, race } from "./measure.ts";
import { builders } from "./provider.ts";
import { team } from "./release.ts";

/** Of the whole machine, so that the Docker engine and the cluster count. */
const busySeconds = () =>
  cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys + times.irq, 0) / 1000;

const withCpu = (contender) => async (round) => {
  const before = busySeconds();
  const wall = await contender(round);
  return { wall, cpu: busySeconds() - before };
};

const medianOf = (samples, pick) => median(samples.map(pick)).toFixed(1);

async function deflateAll(folder) {
  const began = performance.now();
  await Promise.all(
    readdirSync(folder).map((name) =>
      promisify(deflateRaw)(readFileSync(join(folder, name)), { level: 4, chunkSize: 2 ** 20 }),
    ),
  );
  return (performance.now() - began) / 1000;
}

export async function buildProfile() {
  const { cwd, bare, build, sign } = await builders();
  const samples = await race({
    "Bare `go build`, which links": withCpu(() => bare()),
    "Deflating its binaries, and nothing else": withCpu(() => deflateAll(join(cwd, "bare"))),
    "`provider-build`, which does both": withCpu(() => build()),
    "The dry run of `provider-publish`": withCpu(sign),
  });
  return [
    ["Part of a warm build", "Seconds", "CPU seconds"],
    ...Object.entries(samples).map(([part, runs]) => [
      part,
      medianOf(runs, ({ wall }) => wall),
      medianOf(runs, ({ cpu }) => cpu),
    ]),
  ];
}

export async function releaseProfile() {
  const outputs = join(folderWith(), "outputs.json");
  const { change, again } = await team(
    "profiled",
    (version) => `slipway pipeline --version ${version} --json >${outputs}`,
  );
  const withSteps = (contender) => async (round) => ({
    ...(await withCpu(contender)(round)),
    steps: JSON.parse(readFileSync(outputs, "utf8")).steps,
  });
  const samples = Object.values(await race({ change: withSteps(change), again: withSteps(again) }));
  const line = (label, pick) => [label, ...samples.map((runs) => medianOf(runs, pick))];
  return [
    ["Seconds of a release", "A one-line change", "The same again"],
    ...samples[0][0].steps.map((step, index) => line(nameOf(step), ({ steps }) => steps[index].seconds)),
    line("The whole", ({ wall }) => wall),
    line("CPU time of the whole", ({ cpu }) => cpu),
  ];
}

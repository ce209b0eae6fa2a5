// The demo, inside the sandbox: runs the sample's own workflow on the committed bundle.
import { join } from "node:path";
import { execute } from "../sandbox/processes.ts";
import { runWorkflow } from "./act.ts";
import { setUpTeam } from "./team.ts";

const slipway = join(import.meta.dirname, "../..");
const quietMs = 10_000;

console.log("Making a signing key and a repository that holds test/sample.");
const team = await setUpTeam(slipway);

console.log("Running its .github/workflows/ship.yml with act. The first run compiles for a few minutes.");
const ticker = setInterval(() => {
  console.log(`${"".padEnd(16)} | … still working, ${Math.round(process.uptime())} s in`);
}, quietMs);
const { status, steps, log } = await runWorkflow({
  ...team,
  slipway,
  args: ["workflow_dispatch", "--workflows=.github/workflows/ship.yml", "--input=version=0.1.0"],
  onLine(step, line) {
    ticker.refresh();
    if (line.trim() !== "" && !line.includes(" sha256:")) console.log(`${step.padEnd(16)} | ${line}`);
  },
});
clearInterval(ticker);

if (status === 0) {
  const { stdout } = await execute("kubectl", ["get", "functions,jobs.sample.slipway.test", "--namespace=sample"]);
  console.log(`\nMade by Terraform, through the operator's API:\n\n${stdout}`);
} else {
  console.log(`\nThe workflow failed. The end of act's log:\n${log.slice(-2000)}`);
}

console.log(`${"Step".padEnd(18)}${"Result".padEnd(9)}${"Time".padStart(7)}`);
for (const { name, result, seconds } of steps.filter((step) => /^[a-z]+-[a-z]+$/.test(step.name))) {
  console.log(`${name.padEnd(18)}${result.padEnd(9)}${`${seconds.toFixed(1)} s`.padStart(7)}`);
}
process.exit(status);

// Inside the sandbox: prints the table of docs/performance.md. Arguments choose among the groups of rows.
import { cpus, totalmem } from "node:os";
import { crds, healthy, unpullable } from "./cluster.ts";
import { growth } from "./growth.ts";
import { runs } from "./measure.ts";
import { cold, warm } from "./provider.ts";
import { release } from "./release.ts";
import { startUp } from "./start-up.ts";

const groups = { warm, cold, release, healthy, unpullable, crds, "start-up": startUp, growth };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(groups);
if (!chosen.every((name) => Object.hasOwn(groups, name))) {
  console.error(`usage: scripts/bench [${Object.keys(groups).join("|")}]...`);
  process.exit(2);
}

const print = (cells) => console.log(`| ${cells.join(" | ")} |`);
console.log(
  `${cpus().length} cores (${cpus()[0].model}), ${Math.round(totalmem() / 2 ** 30)} GiB. Medians of ${runs} runs, with the least and the most.\n`,
);
print(["Work", "Slipway", "Beside", "Ratio", "Target"]);
print(Array(5).fill("---"));
for (const name of chosen) for (const cells of await groups[name]()) print(cells);

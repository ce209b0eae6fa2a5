import { runAction, runCli } from "../../../packages/entry/src/index.ts";

await (process.argv[2] === "--action" ? runAction(process.argv[3]) : runCli());

import { runAction } from "../../dist/index.js";
await runAction("promote");

import { runAction } from "../../dist/index.js";
await runAction("provider-coverage");

import { runAction } from "../../dist/index.js";
await runAction("operator-deploy");

import type { Catalog } from "@slipway/core";

export const upgradeSteps = { "upgrade-test": () => import("./upgrade-test.ts") } satisfies Catalog;

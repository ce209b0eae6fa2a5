import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";

// The tests start Slipway thousands of times, and Node would compile its bundle each time.
const env = { NODE_COMPILE_CACHE: join(tmpdir(), "slipway-compile-cache") };
const tags = [{ name: "long", description: "scripts/test runs it only with --all." }];
const slow = { testTimeout: 600_000, hookTimeout: 600_000, env, tags };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { name: "unit", include: ["packages/*/src/**/*.test.ts"], testTimeout: 30_000 } },
      { test: { name: "sandbox", include: ["test/sandbox/*.test.ts"], ...slow } },
      { test: { name: "services", include: ["test/e2e/*.test.ts"], ...slow } },
      { test: { name: "node", include: ["test/e2e/node/*.test.ts"], ...slow } },
      { test: { name: "upgrade", include: ["test/e2e/upgrade/*.test.ts"], ...slow, fileParallelism: false } },
    ],
  },
});

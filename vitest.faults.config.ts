import { defineConfig } from "vitest/config";
import quick from "./vitest.config.js";

/** The fault tests that are too slow for `npm test`. They run the built CLI. */
export default defineConfig({
  ...quick,
  test: {
    ...quick.test,
    include: ["apps/cli/test/faults/*.fault.ts"],
    // These mostly wait for other processes.
    maxWorkers: 3,
    testTimeout: 60 * 60_000,
    hookTimeout: 120_000,
  },
});

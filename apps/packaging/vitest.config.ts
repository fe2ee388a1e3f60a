import { defineConfig } from "vitest/config";
import { common } from "../../vitest.config.js";

/** The slow checks, which use the registry for third-party packages. The other suites run only test/. */
export default defineConfig({
  ...common,
  root: import.meta.dirname,
  test: {
    ...common.test,
    include: ["checks/*.test.ts"],
    // Most of the time goes to npm's downloads, so even two cores have room for two files.
    maxWorkers: 2,
    testTimeout: 600_000,
    hookTimeout: 900_000,
  },
});

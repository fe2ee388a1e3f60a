import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { bundleTextForVite } from "./tooling/bundle-text.js";

const packages = fileURLToPath(new URL("packages", import.meta.url));

export default defineConfig({
  plugins: [bundleTextForVite],
  resolve: {
    // Tests run against the sources, as `paths` in tsconfig.json has it.
    alias: [
      { find: "@nagi/core/host", replacement: `${packages}/core/src/host.ts` },
      { find: "@nagi/core/plugin", replacement: `${packages}/core/src/plugin/index.ts` },
      { find: "@nagi/protocol/client", replacement: `${packages}/protocol/src/client.ts` },
      { find: "@nagi/server/config", replacement: `${packages}/server/src/config/index.ts` },
      { find: /^@nagi\/(adapter-[\w-]+)\/([\w-]+)$/, replacement: `${packages}/$1/src/$2.ts` },
      { find: /^@nagi\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
    ],
  },
  test: {
    include: ["{packages,apps,examples}/*/test/**/*.test.{ts,tsx}"],
    // Many tests wait on real processes, so a small machine is best used with more workers than cores.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    // Tests wait on conditions, so these only bound a failure on a busy machine.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
  },
});

import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig, mergeConfig, type ViteUserConfig } from "vitest/config";
import { bundleTextForVite } from "./tooling/bundle-text.js";

const packages = fileURLToPath(new URL("packages", import.meta.url));

/** What every suite has in common. */
export const common = defineConfig({
  plugins: [bundleTextForVite],
  resolve: {
    // Tests run against the sources, as `paths` in tsconfig.json has it.
    alias: [
      { find: "@nagi/core/host", replacement: `${packages}/core/src/host.ts` },
      { find: "@nagi/core/plugin", replacement: `${packages}/core/src/plugin/index.ts` },
      { find: "@nagi/protocol/client", replacement: `${packages}/protocol/src/client.ts` },
      { find: "@nagi/server/config", replacement: `${packages}/server/src/config/index.ts` },
      { find: "@nagi/server/history", replacement: `${packages}/server/src/history.ts` },
      { find: /^@nagi\/(adapter-[\w-]+)\/([\w-]+)$/, replacement: `${packages}/$1/src/$2.ts` },
      { find: /^@nagi\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
    ],
  },
  test: {
    // Tests wait on conditions, so these only bound a failure on a busy machine.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
  },
});

const TESTS = "{packages,apps,examples}/*/test/**/*.test.ts";
const SLOW = "{packages,apps,examples}/*/test/**/*.slow.test.ts";
/** Quick files that mock or reload modules, and so cannot share them with other files. */
const ISOLATED = [
  "packages/server/test/{drop-folder,*-macos}.test.ts",
  "packages/core/test/reporter.test.ts",
  "packages/adapter-opencode/test/launched-session.test.ts",
];
/**
 * Quick files that take a short cut where `inject("quick")` is true: they run commands and hook
 * events in-process, keep terminals and time in memory, or try fewer cases of a property. The slow suite repeats them in full.
 */
const REPEATED = [
  "apps/cli/test/*.test.ts",
  "packages/adapter-*/test/!(screen|adapter|plugin|extension).test.ts",
  "packages/core/test/config-properties.test.ts",
  "packages/server/test/{agents,history,notifications,own-status,panes,socket,to-do,typing}.test.ts",
];

const suite = (name: string, test: ViteUserConfig["test"]): ViteUserConfig =>
  mergeConfig(common, { test: { name, ...test } });

export default defineConfig({
  test: {
    // Many tests wait on real processes, so a small machine is best used with more workers than cores.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    projects: [
      suite("quick", {
        include: [TESTS],
        exclude: [SLOW, ...ISOLATED],
        // A new process and its imports would cost most files more than their tests do.
        isolate: false,
        provide: { quick: true },
      }),
      suite("quick-isolated", { include: ISOLATED, exclude: [SLOW] }),
      suite("slow", { include: [SLOW, ...REPEATED] }),
      suite("faults", {
        include: ["apps/cli/test/faults/*.fault.ts"],
        testTimeout: 60 * 60_000,
        hookTimeout: 120_000,
      }),
    ],
  },
});

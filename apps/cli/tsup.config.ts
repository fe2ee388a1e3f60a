import { defineConfig } from "tsup";
import { bundleTextForEsbuild } from "../../tooling/bundle-text.js";

export default defineConfig({
  entry: { nagi: "src/nagi.ts" },
  format: "esm",
  target: "node20",
  clean: true,
  removeNodeProtocol: false,
  // Everything but the native pty is bundled, so the package installs alone.
  noExternal: [/^(?!@lydell\/node-pty)/],
  esbuildPlugins: [bundleTextForEsbuild],
  esbuildOptions(options) {
    options.mainFields = ["module", "main"];
  },
  // Bundled CommonJS dependencies require Node's own modules.
  banner: {
    js: 'import { createRequire as __nagiRequire } from "node:module"; const require = __nagiRequire(import.meta.url);',
  },
});

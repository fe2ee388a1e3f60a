import { writeFile } from "node:fs/promises";
import { defineConfig } from "tsup";
import { bundleTextForEsbuild } from "../../tooling/bundle-text.js";
import { bundledLicenses, noteBundledPackages } from "../../tooling/licenses.js";
import { buildQuickBundles } from "./quick-bundles.js";

/** The process that added adapters run in, and the packages that it gives them. */
const ADAPTER_RUNNER = {
  "adapter-runner": "src/added/runner/main.ts",
  "adapter-resolve": "src/added/runner/resolve.ts",
  "provided-core": "../../packages/core/src/index.ts",
  "provided-core-plugin": "../../packages/core/src/plugin/index.ts",
  "provided-protocol": "../../packages/protocol/src/index.ts",
  "provided-protocol-client": "../../packages/protocol/src/client.ts",
};

/**
 * Node's ES module loader alone would take half of what `nagi agent list` may add to Node's own
 * start. So `dist/nagi.js` and the bundles of quick-bundles.ts are CommonJS, and whatever else they
 * load with `import()` is built apart as ES modules, which may use top-level await.
 * A module that two bundles import exists twice: keep no state in it, and tell its errors by name.
 */
export default defineConfig(async () => {
  const { files, lazyEntries } = await buildQuickBundles();

  return {
    entry: { ...lazyEntries, ...ADAPTER_RUNNER },
    format: "esm",
    outExtension: () => ({ js: ".mjs" }),
    target: "node20",
    clean: true,
    removeNodeProtocol: false,
    // Everything but the native pty is bundled, so the package installs alone.
    noExternal: [/^(?!@lydell\/node-pty)/],
    esbuildPlugins: [noteBundledPackages, bundleTextForEsbuild],
    esbuildOptions(options) {
      options.mainFields = ["module", "main"];
    },
    // Bundled CommonJS dependencies require Node's own modules.
    banner: {
      js: 'import { createRequire as __nagiRequire } from "node:module"; const require = __nagiRequire(import.meta.url);',
    },
    async onSuccess() {
      await writeFile("dist/package.json", '{ "type": "commonjs" }\n');
      await writeFile("dist/THIRD-PARTY-LICENSES.txt", bundledLicenses());
      for (const [name, text] of Object.entries(files)) {
        await writeFile(`dist/${name}`, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
      }
    },
  };
});

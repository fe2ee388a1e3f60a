import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Plugin as EsbuildPlugin } from "esbuild";
import type { Plugin as VitePlugin } from "vitest/config";
import { noteBundledPackages } from "./licenses.js";

/**
 * Code that runs inside an agent, or in a process of its own, is written as typed source and shipped as text.
 *
 * - `import text from "./plugin.ts?bundle"`: that module and its imports as one ES module.
 * - `import text from "./plugin.py?raw"`: the file as it is (built into Vite).
 */
const BUNDLE = /\?bundle$/;
const RAW = /\?raw$/;
const root = fileURLToPath(new URL("..", import.meta.url));

async function bundleAsModule(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [entry],
    // Status compares installed files by content, so the text must not depend on who builds it.
    absWorkingDir: root,
    bundle: true,
    write: false,
    format: "esm",
    platform: "node",
    target: "node18",
    plugins: [noteBundledPackages],
  });
  return `export default ${JSON.stringify(outputFiles[0]?.text)};`;
}

export const bundleTextForEsbuild: EsbuildPlugin = {
  name: "bundle-text",
  setup(bundler): void {
    bundler.onResolve({ filter: /\?(bundle|raw)$/ }, ({ path, importer }) => ({
      path: resolve(dirname(importer), path),
    }));
    bundler.onLoad({ filter: BUNDLE }, async ({ path }) => ({
      contents: await bundleAsModule(path.replace(BUNDLE, "")),
    }));
    bundler.onLoad({ filter: RAW }, async ({ path }) => ({
      contents: await readFile(path.replace(RAW, "")),
      loader: "text",
    }));
  },
};

export const bundleTextForVite: VitePlugin = {
  name: "bundle-text",
  enforce: "pre",
  load: (id) => (BUNDLE.test(id) ? bundleAsModule(id.replace(BUNDLE, "")) : undefined),
};

import { relative } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { bundleTextForEsbuild } from "../../tooling/bundle-text.js";
import { noteBundledPackages } from "../../tooling/licenses.js";

/**
 * What scripts, shell start-up files and keys wait for. Each is one CommonJS file with its static
 * imports, which `src/boot` runs. None may use `import.meta` or top-level await.
 */
const QUICK: Record<string, string> = {
  main: "src/nagi.ts",
  "commands-history-list": "src/commands/history/list.ts",
  "commands-integration-status": "src/commands/integration/status.ts",
  "commands-views-result": "src/commands/views/result.ts",
  "ui-open": "src/ui/open.ts",
  "worktrees-shared-checkout": "src/worktrees/shared-checkout.ts",
  // A third of the adapters' size, and few of them read YAML. The others load it when they call it.
  yaml: "../../packages/core/node_modules/yaml/dist/index.js",
};
/** Too small to be worth a file. They still run only when imported. */
const INLINE = /^output-/;

const COMMON_JS: BuildOptions = {
  bundle: true,
  format: "cjs",
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  minifyWhitespace: true,
  lineLimit: 200,
};

export interface QuickBundles {
  /** The text of `nagi.js` and of each quick bundle, by file name. */
  files: Record<string, string>;
  /** The source of all else that they load with `import()`, by name. */
  lazyEntries: Record<string, string>;
}

async function bundle(entry: string, options: BuildOptions): Promise<string> {
  const result = await build({ ...COMMON_JS, ...options, entryPoints: [entry], write: false });
  return result.outputFiles[0].text;
}

export async function buildQuickBundles(): Promise<QuickBundles> {
  const { files, lazyEntries }: QuickBundles = { files: {}, lazyEntries: {} };
  const plugins = [leaveLazyImports(lazyEntries), noteBundledPackages, bundleTextForEsbuild];
  for (const [name, entry] of Object.entries(QUICK)) {
    // The entry point knows which of the imports are quick bundles too.
    const body = (await bundle(entry, { plugins, external: ["yaml"] })).replace(
      /\bimport\(\s*"lazy:/g,
      '__load("',
    );
    // The brackets make V8 compile the function at once, where it would read it twice.
    files[`${name}.cjs`] =
      `module.exports = (function (module, exports, require, __load) {${body}});\n`;
  }
  const define = { QUICK_BUNDLES: JSON.stringify(Object.keys(QUICK)) };
  files["nagi.js"] = await bundle("src/boot/boot.ts", { define });
  return { files, lazyEntries };
}

/** Points each `import()` at a file of its own, and adds its source to `entries`. */
function leaveLazyImports(entries: Record<string, string>): Plugin {
  return {
    name: "leave-lazy-imports",
    setup(bundler) {
      bundler.onResolve({ filter: /./ }, async ({ kind, path, resolveDir }) => {
        if (kind !== "dynamic-import") return undefined;
        const source = (await bundler.resolve(path, { kind: "import-statement", resolveDir })).path;
        const name = (path.startsWith(".") ? relative("src", source) : path)
          .replace(/^[./]+|\.ts$/g, "")
          .replaceAll("/", "-");
        if (INLINE.test(name)) return undefined;
        if (!QUICK[name]) entries[name] = source;
        return { path: `lazy:${name}`, external: true };
      });
    },
  };
}

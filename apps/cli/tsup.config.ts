import { writeFile } from "node:fs/promises";
import { relative, resolve } from "node:path";
import { build, type Plugin } from "esbuild";
import { defineConfig } from "tsup";
import { bundleTextForEsbuild } from "../../tooling/bundle-text.js";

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
 * start. So `dist/nagi.js`, which is `src/nagi.ts` with its static imports, is one CommonJS file,
 * and whatever it loads with `import()` is built apart as ES modules, which may use top-level await.
 * A module that both halves import exists twice: keep no state in it, and tell its errors by name.
 */
export default defineConfig(async () => {
  const lazyEntries: Record<string, string> = {};
  const { outputFiles } = await build({
    entryPoints: ["src/nagi.ts"],
    bundle: true,
    write: false,
    format: "cjs",
    platform: "node",
    target: "node20",
    minifyWhitespace: true,
    lineLimit: 200,
    plugins: [leaveLazyImports(lazyEntries), deferChildProcess],
  });

  return {
    entry: { ...lazyEntries, ...ADAPTER_RUNNER },
    format: "esm",
    outExtension: () => ({ js: ".mjs" }),
    target: "node20",
    clean: true,
    removeNodeProtocol: false,
    // Everything but the native pty is bundled, so the package installs alone.
    noExternal: [/^(?!@lydell\/node-pty)/],
    esbuildPlugins: [bundleTextForEsbuild, leaveOutDevtools],
    define: { "process.env.NODE_ENV": '"production"' },
    esbuildOptions(options) {
      options.jsx = "automatic";
      options.mainFields = ["module", "main"];
    },
    // Bundled CommonJS dependencies require Node's own modules.
    banner: {
      js: 'import { createRequire as __nagiRequire } from "node:module"; const require = __nagiRequire(import.meta.url);',
    },
    async onSuccess() {
      await writeFile("dist/package.json", '{ "type": "commonjs" }\n');
      await writeFile("dist/nagi.js", outputFiles[0].text, { mode: 0o755 });
    },
  };
});

/** Points each `import("./x.js")` at a file of its own, and adds its source to `entries`. */
function leaveLazyImports(entries: Record<string, string>): Plugin {
  return {
    name: "leave-lazy-imports",
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, async ({ kind, path, resolveDir }) => {
        if (kind !== "dynamic-import") return undefined;
        const name = relative("src", resolve(resolveDir, path))
          .replace(/\.js$/, "")
          .replaceAll("/", "-");
        entries[name] = (
          await bundler.resolve(path, { kind: "import-statement", resolveDir })
        ).path;
        return { path: `./${name}.mjs`, external: true };
      });
    },
  };
}

/** Ink would connect to React's devtools wherever the user has `DEV=true`. */
const leaveOutDevtools: Plugin = {
  name: "leave-out-devtools",
  setup(bundler) {
    bundler.onLoad({ filter: /\/ink\/build\/devtools\.js$/ }, () => ({ contents: "" }));
  },
};

/** Commander loads `child_process` up front, for a feature that Nagi does not use. */
const deferChildProcess: Plugin = {
  name: "defer-child-process",
  setup(bundler) {
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      importer.includes("/commander/") ? { path, namespace: "deferred" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "deferred" }, ({ path }) => ({
      contents: `exports.spawn = (...args) => require("${path}").spawn(...args);`,
    }));
  },
};

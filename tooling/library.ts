import type { Options } from "tsup";
import { bundleTextForEsbuild } from "./bundle-text.js";

/** The tsup settings that every published library shares. */
export function library(entry: Record<string, string> = { index: "src/index.ts" }): Options {
  return {
    entry,
    format: "esm",
    target: "node20",
    clean: true,
    removeNodeProtocol: false,
    esbuildPlugins: [bundleTextForEsbuild],
  };
}

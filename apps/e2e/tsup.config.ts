import { defineConfig } from "tsup";

export default defineConfig({
  entry: { e2e: "src/e2e.ts", worker: "src/worker.ts", screenshots: "src/screenshots/take.ts" },
  format: "esm",
  target: "node20",
  splitting: false,
  removeNodeProtocol: false,
  external: ["commander", "which", /^@(lydell|resvg|xterm)\//],
});

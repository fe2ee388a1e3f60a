import { defineConfig } from "tsup";

export default defineConfig({
  entry: ["src/e2e.ts", "src/worker.ts"],
  format: "esm",
  target: "node20",
  splitting: false,
  removeNodeProtocol: false,
  external: ["commander", "which"],
});

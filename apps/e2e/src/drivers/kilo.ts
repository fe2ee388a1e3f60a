import type { Driver } from "../driver.js";
import { openCodeConfig, opencode } from "./opencode.js";

export const kilo: Driver = {
  id: "kilo",
  displayName: "Kilo",
  package: { name: "@kilocode/cli", version: "7.7.7", needsInstallScript: true },
  command: ["kilo"],
  heavy: true,
  setup: ({ modelUrl }) => ({
    files: { ".config/kilo/kilo.json": openCodeConfig(modelUrl) },
    env: {
      KILO_DISABLE_AUTOUPDATE: "1",
      KILO_DISABLE_MODELS_FETCH: "1",
      KILO_DISABLE_LSP_DOWNLOAD: "1",
      KILO_DISABLE_DEFAULT_PLUGINS: "1",
      KILO_DISABLE_SESSION_INGEST: "1",
      KILO_DISABLE_PRESENCE: "1",
      KILO_TELEMETRY_LEVEL: "off",
      npm_config_offline: "true",
    },
  }),
  tools: opencode.tools,
  readable: true,
  records: { ...opencode.records, directory: ".local/share/kilo", database: "kilo.db" },
  controls: {
    ...opencode.controls,
    approval: {
      ...opencode.controls.approval,
      confirmDenial: { shows: /Reject permission/, keys: ["enter"] },
    },
  },
};

import type { Driver } from "../driver.js";

export const droid: Driver = {
  id: "droid",
  displayName: "Droid",
  package: { name: "droid", version: "0.215.0", needsInstallScript: true },
  command: ["droid", "exec", "--model", "custom:mock-0"],
  setup: ({ modelUrl }) => ({
    files: {
      ".factory/settings.json": {
        customModels: [
          {
            model: "m1",
            displayName: "mock",
            baseUrl: `${modelUrl}/v1`,
            apiKey: "dummy",
            provider: "generic-chat-completion-api",
          },
        ],
      },
    },
    env: {},
  }),
  tools: { shell: (command) => ({ name: "Execute", input: { command } }) },
  records: { directory: ".factory/sessions", transcripts: /([\da-f-]{36})\.jsonl$/ },
  controls: "headless",
};

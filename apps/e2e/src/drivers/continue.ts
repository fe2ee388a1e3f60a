import type { Driver } from "../driver.js";

export const continueCli: Driver = {
  id: "continue",
  displayName: "Continue",
  package: { name: "@continuedev/cli", version: "1.5.47" },
  command: ["cn"],
  setup: ({ modelUrl }) => ({
    files: {
      // JSON is YAML too.
      ".continue/config.yaml": {
        name: "mock",
        version: "1.0.0",
        schema: "v1",
        models: [
          {
            name: "mock",
            provider: "openai",
            model: "mock",
            apiBase: `${modelUrl}/v1`,
            apiKey: "dummy",
            roles: ["chat"],
            capabilities: ["tool_use"],
          },
        ],
      },
      ".continue/.onboarding_complete": "",
    },
    env: {},
  }),
  tools: {
    shell: (command) => ({ name: "Bash", input: { command } }),
    question: {
      name: "AskQuestion",
      input: { question: "Which database?", options: ["SQLite", "Postgres"] },
    },
  },
  screenOnly: true,
  records: { directory: ".continue/sessions", transcripts: /^([\da-f-]{36})\.json$/ },
  controls: {
    ready: /Ask anything/,
    approval: {
      shows: /Would you like to continue/,
      approve: ["enter"],
      dropsDraft: true,
      deny: ["esc"],
      afterDenial: "turn-ends",
    },
    question: { dialogs: [{ shows: /Postgres/, keys: ["enter"] }] },
    menu: { command: "/model", shows: /Select Model/ },
    interrupt: ["esc"],
    newConversation: "/clear",
  },
};

import type { Driver } from "../driver.js";

export const copilot: Driver = {
  id: "copilot",
  displayName: "Copilot",
  package: { name: "@github/copilot", version: "1.0.102" },
  command: ["copilot"],
  heavy: true,
  setup: ({ modelUrl, cache }) => ({
    files: { ".copilot/settings.json": {} },
    env: {
      COPILOT_PKG_CACHE_HOME: `${cache}/copilot`,
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
      COPILOT_MODEL: "gpt-4.1",
    },
  }),
  tools: {
    shell: (command) => ({ name: "bash", input: { command, description: "Run it" } }),
    question: {
      name: "ask_user",
      input: {
        message: "Which database?",
        requestedSchema: {
          properties: { db: { type: "string", title: "Database", enum: ["SQLite", "Postgres"] } },
        },
      },
    },
    subagent: (prompt) => ({
      name: "task",
      input: { name: "look", description: "Look into it", prompt, agent_type: "general-purpose" },
    }),
  },
  readable: true,
  needsScreen: true,
  records: { directory: ".copilot/session-state", transcripts: /^([\da-f-]{36})\/events\.jsonl$/ },
  controls: {
    ready: /\/ commands/,
    startup: [{ shows: /Do you trust/, keys: ["enter"] }],
    approval: {
      shows: /Do you want to run this command/,
      approve: ["enter"],
      deny: ["esc"],
      afterDenial: "turn-ends",
    },
    question: { dialogs: [{ shows: /Postgres/, keys: ["enter"] }] },
    menu: { command: "/agent", shows: /Custom Agents/ },
    interrupt: ["esc", "esc"],
    newConversation: "/new",
  },
};

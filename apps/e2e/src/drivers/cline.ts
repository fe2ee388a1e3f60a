import type { Driver } from "../driver.js";

export const cline: Driver = {
  id: "cline",
  displayName: "Cline",
  package: { name: "cline", version: "3.0.76", needsInstallScript: true },
  command: ["cline", "--auto-approve", "false"],
  screenOnly: true,
  stopDaemon: ["cline", "hub", "stop"],
  heavy: true,
  setup: ({ modelUrl }) => ({
    files: {
      // This leaves one of its two notices, which come at the first and the second start.
      ".cline/data/settings/cli-notices.json": { shown: { "cline-cli-desktop-launch": true } },
      ".cline/data/settings/providers.json": {
        version: 1,
        lastUsedProvider: "openai-compatible",
        providers: {
          "openai-compatible": {
            settings: {
              provider: "openai-compatible",
              apiKey: "dummy",
              model: "mock",
              baseUrl: `${modelUrl}/v1`,
            },
            updatedAt: new Date().toISOString(),
            tokenSource: "manual",
          },
        },
      },
    },
    env: {
      CLINE_NO_AUTO_UPDATE: "1",
      // Not the usual port, where the user's own hub may listen.
      CLINE_HUB_PORT: String(Number(new URL(modelUrl).port) - 1),
    },
  }),
  tools: {
    shell: (command) => ({ name: "run_commands", input: { commands: [command] } }),
    question: {
      name: "ask_question",
      input: { question: "Which database?", options: ["SQLite", "Postgres"] },
    },
    subagent: (task) => ({ name: "spawn_agent", input: { systemPrompt: "Look into it", task } }),
  },
  records: { directory: ".cline/data/sessions", transcripts: /^([^/]+)\/\1\.messages\.json$/ },
  controls: {
    ready: /❯ (What can I do|Ask anything)/,
    startup: [{ shows: /any other key to close/, keys: ["esc"] }],
    approval: {
      shows: /\[y\] Approve/,
      approve: ["y"],
      deny: ["n"],
      afterDenial: "turn-goes-on",
    },
    question: { dialogs: [{ shows: /Type a response/, keys: ["enter"] }] },
    subagent: { approval: { shows: /\[y\] Approve/, keys: ["y"] } },
    menu: { command: "/settings", shows: /switch tabs/ },
    // After a dialog the cursor stands before the draft.
    clearDraft: ["ctrl+e", "ctrl+u"],
    interrupt: ["esc"],
    newConversation: "/clear",
  },
};

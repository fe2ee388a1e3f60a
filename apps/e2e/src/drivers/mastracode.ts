import type { Driver } from "../driver.js";
import { question } from "./question.js";

const MODEL = "mock/m1";

export const mastracode: Driver = {
  id: "mastracode",
  displayName: "MastraCode",
  package: { name: "mastracode", version: "0.32.1" },
  command: ["mastracode"],
  heavy: true,
  screenRules: false,
  setup: ({ modelUrl }) => ({
    files: {
      ".local/share/mastracode/settings.json": {
        onboarding: {
          skippedAt: "2026-01-01T00:00:00Z",
          version: 1,
          quietModePreferenceSelected: true,
        },
        preferences: { yolo: false, theme: "dark" },
        models: {
          modeDefaults: { build: MODEL, plan: MODEL, fast: MODEL },
          omModelOverride: MODEL,
        },
        customProviders: [{ name: "mock", url: `${modelUrl}/v1`, apiKey: "dummy", models: ["m1"] }],
      },
    },
    env: {
      MASTRACODE_MODEL_ID: MODEL,
      MASTRACODE_DISABLE_UPDATE_CHECK: "1",
      MASTRA_TELEMETRY_DISABLED: "1",
    },
  }),
  tools: {
    shell: (command) => ({ name: "execute_command", input: { command } }),
    question: {
      name: "ask_user",
      input: { question: question.question, options: question.options },
    },
    // Its command line defines no subagents, so the model is offered no tool for them.
  },
  records: {
    directory: ".local/share/mastracode",
    database: "mastra.db",
    query: "SELECT thread_id AS id FROM mastra_messages WHERE content LIKE ?",
  },
  controls: {
    ready: /›/,
    approval: {
      shows: /Tool Approval Required/,
      approve: ["y"],
      deny: ["n"],
      afterDenial: "turn-goes-on",
    },
    question: {
      dialogs: [
        { shows: /Tool Approval Required/, keys: ["y"] },
        { shows: /Enter to select/, keys: ["enter"] },
      ],
    },
    menu: { command: "/threads", shows: /Select Thread/, unguarded: true },
    interrupt: ["esc"],
    newConversation: "/new",
  },
};

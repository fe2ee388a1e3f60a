import type { Controls, Driver } from "../driver.js";
import { question } from "./question.js";

/** The config file, which Kilo shares. */
export function openCodeConfig(modelUrl: string): object {
  return {
    model: "local/mock",
    small_model: "local/mock",
    enabled_providers: ["local"],
    // On a busy machine Kilo would stop a turn to ask whether to go on waiting for a snapshot.
    snapshot: false,
    permission: { bash: "ask", edit: "ask" },
    provider: {
      local: {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${modelUrl}/v1`, apiKey: "dummy" },
        models: { mock: { name: "Mock", limit: { context: 128000, output: 4096 } } },
      },
    },
  };
}

export const opencode = {
  id: "opencode",
  displayName: "OpenCode",
  package: { name: "opencode-ai", version: "1.19.5", needsInstallScript: true },
  command: ["opencode"],
  heavy: true,
  setup: ({ modelUrl }) => ({
    files: { ".config/opencode/opencode.json": openCodeConfig(modelUrl) },
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      // With any plugin present it waits for the registry at start-up.
      npm_config_offline: "true",
    },
  }),
  tools: {
    shell: (command) => ({ name: "bash", input: { command, description: "Run it" } }),
    question: { name: "question", input: { questions: [question] } },
    subagent: (prompt) => ({
      name: "task",
      input: { description: "Look into it", prompt, subagent_type: "general" },
    }),
  },
  readable: true,
  records: {
    directory: ".local/share/opencode",
    database: "opencode.db",
    query: "SELECT session_id AS id FROM part WHERE data LIKE ?",
  },
  controls: {
    ready: /Mock[\s\S]*ctrl\+p/,
    approval: {
      shows: /Permission required/,
      approve: ["enter"],
      deny: ["esc"],
      afterDenial: "turn-ends",
    },
    question: { dialogs: [{ shows: /Postgres/, keys: ["enter"] }] },
    menu: { command: "/themes", shows: /Themes +esc/ },
    interrupt: ["esc", "esc"],
    newConversation: "/new",
  } as Controls,
} satisfies Driver;

import type { Driver } from "../driver.js";
import { mockProviders } from "./pi.js";
import { question } from "./question.js";

export const omp: Driver = {
  id: "omp",
  displayName: "OMP",
  package: { name: "@oh-my-pi/pi-coding-agent", version: "18.2.3" },
  runtime: { name: "bun", version: "1.5.0", needsInstallScript: true },
  command: ["omp", "--approval-mode=always-ask"],
  setup: ({ modelUrl }) => ({
    files: {
      ".omp/agent/models.yml": mockProviders(modelUrl),
      ".omp/agent/config.yml": {
        modelRoles: { default: "mock/mock-1" },
        startup: { setupWizard: false, checkUpdate: false },
        // It would look for these on local ports.
        disabledProviders: ["ollama", "llama.cpp", "lm-studio"],
        retry: { maxRetries: 1 },
      },
    },
    env: {},
  }),
  tools: {
    shell: (command) => ({ name: "bash", input: { command } }),
    question: { name: "ask", input: { questions: [{ id: "db", ...question }] } },
    subagent: (task) => ({
      name: "task",
      input: { context: "Look into it", tasks: [{ name: "Look", task }] },
    }),
    finishSubagent: (data) => ({ name: "yield", input: { data } }),
  },
  readable: true,
  records: {
    directory: ".omp/agent/sessions",
    transcripts: /^[^/]+\/[^/]+_([\da-f-]{36})\.jsonl$/,
  },
  controls: {
    ready: /π +>/,
    approval: {
      shows: /Allow tool: bash/,
      approve: ["enter"],
      deny: ["esc"],
      afterDenial: "turn-goes-on",
    },
    question: { dialogs: [{ shows: /Postgres[\s\S]*Esc cancel/, keys: ["enter"] }] },
    subagent: { approval: { shows: /Allow tool: task/, keys: ["enter"] }, background: true },
    menu: { command: "/tree", shows: /Session Tree/ },
    interrupt: ["esc"],
    newConversation: "/new",
  },
};

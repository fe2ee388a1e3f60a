import type { Driver } from "../driver.js";
import { question } from "./question.js";

export const grok: Driver = {
  id: "grok",
  displayName: "Grok Build",
  package: { name: "@xai-official/grok", version: "1.0.41", needsInstallScript: true },
  command: ["grok"],
  setup: ({ modelUrl }) => ({
    files: {
      ".grok/config.toml": `[cli]
auto_update = false

[models]
default = "mock"

[model.mock]
model = "mock"
base_url = "${modelUrl}/v1"
api_key = "dummy"
context_window = 128000
`,
    },
    env: {},
  }),
  tools: {
    // It runs a plain `touch` without asking.
    shell: (command) => ({
      name: "run_terminal_command",
      input: { command: `${command} && env > env.txt`, description: "Run it" },
    }),
    question: { name: "ask_user_question", input: { questions: [question] } },
    subagent: (prompt) => ({
      name: "spawn_subagent",
      input: { description: "Look into it", prompt, background: false },
    }),
    nestedRun: (prompt) => `grok -p ${prompt}`,
  },
  readable: true,
  needsScreen: true,
  records: { directory: ".grok/sessions", transcripts: /([\da-f-]{36})\/updates\.jsonl$/ },
  controls: {
    ready: /│ ❯/,
    approval: {
      shows: /Yes, proceed/,
      // Enter would turn all approvals off.
      approve: ["2"],
      option: "2",
      deny: ["3"],
      afterDenial: "turn-ends",
    },
    question: { dialogs: [{ shows: /Postgres/, keys: ["enter"] }] },
    subagent: { approval: { shows: /Yes, send once/, keys: ["2"] } },
    menu: { command: "/settings", shows: /Esc close/ },
    interrupt: ["ctrl+c"],
    newConversation: "/new",
  },
};

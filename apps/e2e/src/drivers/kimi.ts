import type { Driver } from "../driver.js";
import { question } from "./question.js";

export const kimi: Driver = {
  id: "kimi",
  displayName: "Kimi",
  package: { name: "@moonshot-ai/kimi-code", version: "2.1.0" },
  command: ["kimi"],
  setup: ({ modelUrl }) => ({
    files: {
      ".kimi-code/config.toml": `default_model = "mock"

[providers.local]
type = "openai"
base_url = "${modelUrl}/v1"
api_key = "dummy"

[models.mock]
provider = "local"
model = "mock"
max_context_size = 128000
`,
    },
    env: { KIMI_DISABLE_TELEMETRY: "1", KIMI_CODE_NO_AUTO_UPDATE: "1" },
  }),
  tools: {
    shell: (command) => ({ name: "Bash", input: { command } }),
    question: { name: "AskUserQuestion", input: { questions: [question] } },
    subagent: (prompt) => ({ name: "Agent", input: { description: "Look into it", prompt } }),
    nestedRun: (prompt) => `kimi -p ${prompt}`,
  },
  readable: true,
  records: { directory: ".kimi-code/sessions", transcripts: /(session_[\da-f-]{36})\/.*\.jsonl$/ },
  controls: {
    ready: /context: \d/,
    startup: [{ shows: /Trust this folder/, keys: ["enter"] }],
    approval: {
      shows: /Run this command\?/,
      approve: ["enter"],
      deny: ["esc"],
      afterDenial: "turn-goes-on",
    },
    question: {
      dialogs: [
        { shows: /Postgres/, keys: ["enter"] },
        { shows: /↵ confirm/, keys: ["enter"] },
      ],
    },
    menu: { command: "/theme", shows: /Select theme/ },
    interrupt: ["esc"],
    newConversation: "/new",
  },
};

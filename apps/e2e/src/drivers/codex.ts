import type { Driver, RunContext } from "../driver.js";
import { question } from "./question.js";

const SUBAGENT_TOOLS = "multi_agent_v1";

function config({ projects, modelUrl }: RunContext): string {
  const trusted = projects.map((path) => `[projects."${path}"]\ntrust_level = "trusted"\n`);
  return `model = "mock-model"
model_provider = "mock"
approval_policy = "on-request"
sandbox_mode = "read-only"
check_for_update_on_startup = false

[model_providers.mock]
name = "Mock"
base_url = "${modelUrl}/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"

${trusted.join("\n")}`;
}

export const codex: Driver = {
  id: "codex",
  displayName: "Codex",
  package: { name: "@openai/codex", version: "0.177.3" },
  command: ["codex"],
  setup: (context) => ({
    files: { ".codex/config.toml": config(context) },
    env: { MOCK_API_KEY: "dummy" },
  }),
  tools: {
    shell: (cmd) => ({
      name: "exec_command",
      input: { cmd, sandbox_permissions: "require_escalated", justification: "May I?" },
    }),
    question: { name: "request_user_input", input: { questions: [{ id: "db", ...question }] } },
    subagent: (message) => ({ namespace: SUBAGENT_TOOLS, name: "spawn_agent", input: { message } }),
    awaitSubagent: (spawned) => ({
      namespace: SUBAGENT_TOOLS,
      name: "wait_agent",
      input: { targets: [JSON.parse(spawned).agent_id], timeout_ms: 600_000 },
    }),
    nestedRun: (prompt) => `codex exec --skip-git-repo-check ${prompt}`,
  },
  readable: true,
  daemonFile: ".codex/app-server-daemon/daemon.pid",
  records: { directory: ".codex/sessions", transcripts: /([\da-f-]{36})\.jsonl$/ },
  controls: {
    ready: /^›[\s\S]*mock-model/m,
    startup: [{ shows: /Hooks need review/, keys: ["down", "enter"] }],
    approval: {
      shows: /Would you like to run/,
      approve: ["enter"],
      deny: ["esc"],
      afterDenial: "turn-ends",
    },
    question: {
      dialogs: [{ shows: /Postgres/, keys: ["enter"] }],
      toggleMode: { shows: /Plan mode/, keys: ["shift+tab"] },
    },
    menu: { command: "/skills", shows: /List skills/ },
    interrupt: ["esc"],
    newConversation: "/new",
  },
};

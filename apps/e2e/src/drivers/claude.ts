import type { Driver } from "../driver.js";
import { question } from "./question.js";

const API_KEY = "dummy-key-for-a-mock";

export const claude: Driver = {
  id: "claude",
  displayName: "Claude Code",
  package: { name: "@anthropic-ai/claude-code", version: "2.1.358", needsInstallScript: true },
  command: ["claude"],
  setup: ({ home, projects, modelUrl }) => ({
    files: {
      ".claude.json": {
        hasCompletedOnboarding: true,
        hasSeenAutoDefaultNudge: true,
        theme: "dark",
        customApiKeyResponses: { approved: [API_KEY.slice(-20)], rejected: [] },
        projects: Object.fromEntries(
          projects.map((project) => [project, { hasTrustDialogAccepted: true }]),
        ),
      },
      ".claude/settings.json": { permissions: { defaultMode: "default" } },
    },
    env: {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: API_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_TMPDIR: `${home}/.claude/tmp`,
      DISABLE_AUTOUPDATER: "1",
    },
  }),
  tools: {
    shell: (command) => ({ name: "Bash", input: { command } }),
    question: {
      name: "AskUserQuestion",
      input: { questions: [{ ...question, multiSelect: false }] },
    },
    subagent: (prompt) => ({
      name: "Agent",
      input: { description: "Look into it", prompt, subagent_type: "general-purpose" },
    }),
    nestedRun: (prompt) => `claude -p ${prompt}`,
  },
  readable: true,
  records: { directory: ".claude/projects", transcripts: /^[^/]+\/([\da-f-]{36})\.jsonl$/ },
  controls: {
    ready: /^❯/m,
    approval: {
      shows: /Do you want to proceed/,
      approve: ["enter"],
      deny: ["esc"],
      waitsForDraft: true,
      afterDenial: "turn-ends",
    },
    question: { dialogs: [{ shows: /Postgres/, keys: ["enter"] }] },
    subagent: { background: true },
    menu: { command: "/export", shows: /Copy to clipboard/ },
    interrupt: ["esc"],
    newConversation: "/clear",
  },
};

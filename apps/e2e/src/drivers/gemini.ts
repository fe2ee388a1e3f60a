import type { Driver } from "../driver.js";
import { question } from "./question.js";

export const gemini: Driver = {
  id: "gemini",
  displayName: "Gemini CLI",
  package: { name: "@google/gemini-cli", version: "0.72.0" },
  command: ["gemini"],
  setup: ({ modelUrl }) => ({
    files: {
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        // With no model named, another one is asked which to use. The mock refuses such side
        // requests, and Gemini then changes its session id, as it does when a quota runs out.
        model: { name: "gemini-2.5-flash", disableLoopDetection: true },
      },
    },
    env: { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: modelUrl },
  }),
  tools: {
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    question: { name: "ask_user", input: { questions: [{ ...question, type: "choice" }] } },
    subagent: (prompt) => ({ name: "invoke_agent", input: { agent_name: "generalist", prompt } }),
    finishSubagent: (response) => ({ name: "complete_task", input: { result: { response } } }),
    nestedRun: (prompt) => `gemini -p ${prompt}`,
  },
  readable: true,
  needsScreen: true,
  records: {
    directory: ".gemini/tmp",
    transcripts: /\/chats\/session-.*\.jsonl$/,
    id: /"sessionId":"([\da-f-]{36})"/,
  },
  controls: {
    ready: /Type your message/,
    // The dialog stays on screen, above the restarted agent.
    startup: [
      {
        shows: /Do you trust the files(?![\s\S]*Type your message|[\s\S]*restarting)/,
        keys: ["enter"],
      },
    ],
    approval: {
      shows: /Allow execution of/,
      approve: ["enter"],
      deny: ["esc"],
      afterDenial: "turn-ends",
    },
    question: { dialogs: [{ shows: /Postgres/, keys: ["enter"] }] },
    menu: { command: "/theme", shows: /Select Theme/ },
    interrupt: ["esc"],
    newConversation: "/clear",
  },
};

import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { Driver } from "../driver.js";
import { question } from "./question.js";

/** From `apps/e2e/dist`, where this file's bundle is. */
const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

/** Not built in: its adapter is examples/adapter-qwen, added from a tarball as a user would. */
export const qwen: Driver = {
  id: "qwen",
  displayName: "Qwen Code",
  package: { name: "@qwen-code/qwen-code", version: "0.24.4" },
  async packAdapter(directory): Promise<string> {
    const tarball = join(directory, "nagi-adapter-qwen.tgz");
    await promisify(execFile)("bash", [join(ROOT, "examples/pack.sh"), "adapter-qwen", tarball]);
    return tarball;
  },
  command: ["qwen"],
  setup: ({ modelUrl }) => ({
    files: {
      ".qwen/settings.json": {
        security: { auth: { selectedType: "openai" } },
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        tools: { approvalMode: "default" },
      },
    },
    env: { OPENAI_BASE_URL: `${modelUrl}/v1`, OPENAI_API_KEY: "dummy", OPENAI_MODEL: "mock" },
  }),
  tools: {
    shell: (command) => ({ name: "run_shell_command", input: { command, is_background: false } }),
    question: {
      name: "ask_user_question",
      input: { questions: [{ ...question, multiSelect: false }] },
    },
    subagent: (prompt) => ({
      name: "agent",
      input: { description: "Look into it", prompt, subagent_type: "general-purpose" },
    }),
    nestedRun: (prompt) => `qwen -p ${prompt}`,
  },
  records: { directory: ".qwen/projects", transcripts: /\/chats\/([\da-f-]{36})\.jsonl$/ },
  readable: true,
  controls: {
    ready: /Type your message/,
    approval: {
      shows: /Allow execution of/,
      approve: ["enter"],
      deny: ["esc"],
      afterDenial: "turn-ends",
    },
    question: { dialogs: [{ shows: /Postgres/, keys: ["enter"] }] },
    subagent: { approval: { shows: /Do you want to proceed/, keys: ["enter"] }, background: true },
    menu: { command: "/theme", shows: /Select Theme/, unguarded: true },
    interrupt: ["esc"],
    returnsPrompt: true,
    newConversation: "/clear",
  },
};

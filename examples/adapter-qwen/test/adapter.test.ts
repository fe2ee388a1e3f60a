import {
  describeAdapter,
  describeInput,
  describeScreens,
  describeTranscript,
  installHook,
} from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import adapter from "../src/index.js";
import { screen } from "../src/screen.js";

describeAdapter(adapter, {
  file: ".qwen/hooks/nagi-agent-state.sh",
  resume: ["qwen", "--resume", "abc-123"],
  overrides: { QWEN_HOME: "moved/hooks/nagi-agent-state.sh" },
  userFiles: { ".qwen/settings.json": '{\n  // Mine.\n  "ui": { "theme": "Dracula" }\n}\n' },
});

const rule = "─".repeat(80);
describeScreens(screen, new URL("screens", import.meta.url), {
  "an answer": `  ◆ It reads:\n    {}\n${rule}\n> \n${rule}\n  ➜ shop`,
  "typed text": `${rule}\n> why\n  {}\n${rule}\n  ➜ shop`,
});

describeInput(adapter, new URL("screens", import.meta.url));

describeTranscript(adapter, {
  sample: new URL("transcript.jsonl", import.meta.url),
  file: ".qwen/projects/-home-me-project/chats/abc-123.jsonl",
  topic: "My title",
  turns: [
    { prompt: "mock-reply", answer: "answer-reply-0", outcome: "answered" },
    { prompt: "mock-tool", answer: "answer-tool-0", outcome: "answered" },
    { prompt: "mock-tool", outcome: "interrupted" },
    { prompt: "mock-question", answer: "answer-question-0", outcome: "answered" },
    { prompt: "mock-error", outcome: "failed", error: "400 mock-failure" },
    { prompt: "mock-reply-held-1", answer: "Let me see.", outcome: "interrupted" },
    { prompt: "mock-subagent", answer: "answer-subagent-0", outcome: "answered" },
  ],
});

it.each([
  [{ hook_event_name: "SessionStart", source: "clear" }, true],
  [{ hook_event_name: "SessionStart", source: "resume" }, undefined],
  [{ hook_event_name: "UserPromptSubmit" }, undefined],
])("tells from %j whether the conversation is new", async (event, fresh) => {
  const hook = await installHook(adapter);
  const [{ params }] = await hook.fire({ ...event, session_id: "s", transcript_path: "/s.jsonl" });
  expect([params.agent_session_path, params.agent_session_fresh]).toEqual(["/s.jsonl", fresh]);
});

import { describeTranscript } from "@nagi/adapter-testkit";
import { expect } from "vitest";
import adapter from "../src/index.js";

describeTranscript(adapter, {
  sample: new URL("fixtures/transcript.jsonl", import.meta.url),
  file: ".codex/sessions/2026/12/27/rollout-2026-12-27T10-17-49-abc-123.jsonl",
  topic: "Cart work",
  titleFiles: {
    ".codex/session_index.jsonl": `{"id":"abc-123","thread_name":"Fix the cart total"}
{"id":"abc-123","thread_name":"Cart work"}
{"id":"abc-124","thread_name":"Another"}
`,
  },
  turns: [
    { prompt: "mock-tool-1", answer: "Done with tool.\n\nAll 3 tests pass.", outcome: "answered" },
    { prompt: "mock-reply-9", outcome: "interrupted" },
    { prompt: "mock-error-1", outcome: "failed", error: expect.stringContaining("mock failure") },
  ],
});

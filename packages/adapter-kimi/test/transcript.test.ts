import { describeTranscript } from "@nagi/adapter-testkit";
import { expect } from "vitest";
import adapter from "../src/index.js";

describeTranscript(adapter, {
  sample: new URL("fixtures/transcript.jsonl", import.meta.url),
  file: ".kimi-code/sessions/wd_shop/abc-123/agents/main/wire.jsonl",
  topic: "Cart work",
  titleFiles: { ".kimi-code/sessions/wd_shop/abc-123/state.json": '{\n "title": "Cart work"\n}' },
  turns: [
    { prompt: "mock-tool-2", answer: "Done with tool.\n\nAll 3 tests pass.", outcome: "answered" },
    { prompt: "mock-tool-3", answer: "Done with tool.\n\nAll 3 tests pass.", outcome: "answered" },
    { prompt: "mock-reply-9", answer: "Step 0.\n\nStep 1.\n\nStep 2.\n\n", outcome: "interrupted" },
    { prompt: "mock-error-1", outcome: "failed", error: expect.stringContaining("mock failure") },
  ],
});

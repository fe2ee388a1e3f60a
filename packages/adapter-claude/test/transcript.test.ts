import { describeTranscript } from "@nagi/adapter-testkit";
import { expect } from "vitest";
import adapter from "../src/index.js";

describeTranscript(adapter, {
  sample: new URL("fixtures/transcript.jsonl", import.meta.url),
  file: ".claude/projects/-home-me-shop/abc-123.jsonl",
  topic: "Fix the cart total",
  turns: [
    { prompt: "mock-tool-1", answer: "Done with tool.\n\nAll 3 tests pass.", outcome: "answered" },
    { prompt: "mock-reply-9", answer: "Step 0.\n\nStep 1.\n\nStep 2.\n\n", outcome: "interrupted" },
    { prompt: "mock-error-1", outcome: "failed", error: expect.stringContaining("mock failure") },
  ],
});

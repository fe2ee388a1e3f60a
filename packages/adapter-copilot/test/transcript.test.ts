import { describeTranscript } from "@nagi/adapter-testkit";
import { expect } from "vitest";
import adapter from "../src/index.js";

describeTranscript(adapter, {
  sample: new URL("fixtures/transcript.jsonl", import.meta.url),
  file: ".copilot/session-state/abc-123/events.jsonl",
  topic: "Cart: the total",
  titleFiles: {
    ".copilot/session-state/abc-123/workspace.yaml":
      "id: abc-123\nname: 'Cart: the total'\nuser_named: true\n",
  },
  turns: [
    { prompt: "mock-tool-2", answer: "Done with tool.\n\nAll 3 tests pass.", outcome: "answered" },
    { prompt: "mock-tool-3", outcome: "interrupted" },
    { prompt: "mock-reply-9", outcome: "interrupted" },
    { prompt: "mock-error-1", outcome: "failed", error: expect.stringContaining("mock failure") },
  ],
});

import { describeTranscript } from "@nagi/adapter-testkit";
import { expect } from "vitest";
import adapter from "../src/index.js";

const directory = ".grok/sessions/%2Fhome%2Fme%2Fshop/abc-123";

describeTranscript(adapter, {
  sample: new URL("fixtures/transcript.jsonl", import.meta.url),
  file: `${directory}/updates.jsonl`,
  topic: "The cart's total",
  titleFiles: { [`${directory}/summary.json`]: `{ "session_summary": "The cart's total" }` },
  turns: [
    { prompt: "zz-hi", answer: "Done with hi.", outcome: "answered" },
    { prompt: "zz-slow", answer: "Let me see.\n\n", outcome: "interrupted" },
    { prompt: "zz-sh", outcome: "interrupted" },
    // The answer after a subagent in the background has ended.
    { prompt: "zz-bg", answer: "Done with bg.", outcome: "answered" },
    { prompt: "zz-error", outcome: "failed", error: expect.stringContaining("mock-failure") },
  ],
});

import { readFileSync } from "node:fs";
import { describeTranscript, scratchHome } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import adapter from "../src/index.js";

const sample = new URL("fixtures/transcript.jsonl", import.meta.url);

describeTranscript(adapter, {
  sample,
  file: ".gemini/tmp/shop/chats/session-2026-12-31T15-36-abc-123.jsonl",
  turns: [
    { prompt: "mock-reply-1", answer: "answer-reply-1", outcome: "answered" },
    { prompt: "mock-reply-held-2", outcome: "interrupted" },
    { prompt: "queued one", answer: "answer-reply-1", outcome: "answered" },
    { prompt: "mock-tool-3", answer: "answer-tool-3", outcome: "answered" },
    { prompt: "mock-tool-4", outcome: "interrupted" },
    { prompt: "mock-long-80", outcome: "interrupted" },
    { prompt: "mock-question-5", answer: "answer-question-5", outcome: "answered" },
    { prompt: "mock-error-6", outcome: "failed", error: expect.stringContaining("mock-failure") },
    { prompt: "mock-subagent-7", answer: "answer-subagent-7", outcome: "answered" },
  ],
});

it("finds a resumed conversation's summary by the start of its id", async () => {
  const chats = ".gemini/tmp/shop/chats";
  const { home, path } = scratchHome({
    [`${chats}/session-2026-12-31T15-36-77202296.jsonl`]: `${readFileSync(sample)}{"$set":{"summary":"The cart"}}\n`,
  });
  const conversations = [
    {
      id: "77202296-0894-44bf-b67f-2537465e4104",
      path: path(`${chats}/session-2026-12-31T15-42-77202296.jsonl`),
    },
    { id: "77202297-0894-44bf-b67f-2537465e4104" },
  ];
  expect(await adapter.readTopics({ home, conversations })).toEqual(["The cart", ""]);
});

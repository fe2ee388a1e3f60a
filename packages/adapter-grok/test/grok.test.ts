import { describeAdapter, readCapture, summarise } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import claude from "../../adapter-claude/src/index.js";
import cursor from "../../adapter-cursor/src/index.js";
import { installHook, WAYS } from "../../adapter-testkit/test/replay.js";
import grok from "../src/index.js";

describeAdapter(grok, {
  file: ".grok/hooks/nagi-agent-state.sh",
  resume: ["grok", "--resume", "abc-123"],
  overrides: { GROK_HOME: "moved/hooks/nagi-agent-state.sh" },
  userFiles: { ".grok/hooks/mine.json": '{ "hooks": {} }\n', ".grok/config.toml": "[cli]\n" },
});

const capture = readCapture(new URL("fixtures/events.jsonl", import.meta.url));

it.each(WAYS)(
  "names the session at each start and prompt of a real run, by the %s",
  async (way) => {
    const hook = await installHook(grok, { way });
    expect(capture[0]).toMatchObject({ hook_event_name: "SessionStart" });
    for (const payload of capture) {
      const names = /^(SessionStart|UserPromptSubmit)$/.test(String(payload.hook_event_name));
      const expected = names ? [`session ${payload.sessionId}`] : [];
      expect(summarise(await hook.fire(payload))).toEqual(expected);
    }
  },
);

it.each(WAYS)("does not take a subagent's id for the session, by the %s", async (way) => {
  const hook = await installHook(grok, { way });
  const prompt = capture.find((payload) => payload.hook_event_name === "UserPromptSubmit");
  expect(await hook.fire({ ...prompt, subagentType: "general-purpose" })).toEqual([]);
});

it.each(WAYS)(
  "gets no report from the other agents' hooks that it runs, by the %s",
  async (way) => {
    const start = capture.find((payload) => payload.hook_event_name === "SessionStart");
    for (const other of [claude, cursor]) {
      const hook = await installHook(other, { way });
      expect(await hook.fire(start, { GROK_HOOK_EVENT: "session_start" })).toEqual([]);
    }
  },
);

import { describeAdapter, installHook, scratchHome, summarise, WAYS } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import cursor from "../src/index.js";

describeAdapter(cursor, {
  file: ".cursor/nagi-agent-state.sh",
  resume: ["cursor-agent", "--resume", "abc-123"],
  overrides: { CURSOR_CONFIG_DIR: "moved/nagi-agent-state.sh" },
  userFiles: {
    ".cursor/hooks.json": '{"version":2,"hooks":{"sessionStart":[{"command":"date"}]}}',
  },
});

// Cursor was not run: this payload follows public reports of CLI 2026.08.11.
const start = {
  hook_event_name: "sessionStart",
  session_id: "session-1",
  conversation_id: "conversation-1",
  is_background_agent: false,
  cursor_version: "2026.08.11",
  workspace_roots: ["/home/user/project"],
  user_email: "user@example.com",
  transcript_path: null,
};

it.each(WAYS)("reports the session, but not a background agent's, by the %s", async (way) => {
  const hook = await installHook(cursor, { way });
  expect(summarise(await hook.fire(start))).toEqual(["session session-1"]);
  expect(summarise(await hook.fire({ ...start, session_id: null }))).toEqual([
    "session conversation-1",
  ]);
  expect(await hook.fire({ ...start, is_background_agent: true })).toEqual([]);
});

it("does not take any program called agent for Cursor", async () => {
  expect((await cursor.detect(scratchHome({ "bin/agent": "#!/bin/sh\n" }))).found).toBe(false);
});

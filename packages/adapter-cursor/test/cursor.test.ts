import { describeAdapter, scratchHome, summarise } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import { installHook, WAYS } from "../../adapter-testkit/test/replay.js";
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

it.each(WAYS)("follows a chat that /clear opened, and no other agent's, by the %s", async (way) => {
  const hook = await installHook(cursor, { way });
  const stop = { hook_event_name: "stop", conversation_id: "conversation-2", status: "completed" };
  expect(summarise(await hook.fire(stop))).toEqual(["session conversation-2"]);
  expect(
    await hook.fire({ ...start, hookEventName: "session_start", workspaceRoot: "/p" }),
  ).toEqual([]);
});

it("has doctor find a registered line that a here-document does not reach", async () => {
  const home = scratchHome();
  const delivery = async () =>
    (await cursor.diagnose(home)).find(({ check }) => check === "delivery").level;
  await cursor.install({ ...home, createDir: true });
  const current = home.read(".cursor/hooks.json");
  home.write({ ".cursor/hooks.json": current.replace(/sh -c '(.*)'/g, "$1") });
  expect(await delivery()).toBe("error");
  await cursor.install(home);
  expect([await delivery(), home.read(".cursor/hooks.json")]).toEqual(["ok", current]);
});

it("does not take any program called agent for Cursor", async () => {
  expect((await cursor.detect(scratchHome({ "bin/agent": "#!/bin/sh\n" }))).found).toBe(false);
});

import { describeAdapter, summarise } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import { installHook, WAYS } from "../../adapter-testkit/test/replay.js";
import devin from "../src/index.js";

describeAdapter(devin, {
  file: ".config/devin/nagi-agent-state.sh",
  resume: ["devin", "--resume", "abc-123"],
  overrides: { XDG_CONFIG_HOME: "moved/devin/nagi-agent-state.sh" },
  userFiles: { ".config/devin/config.json": '{\n  // mine\n  "notify": "smart"\n}\n' },
});

// Devin was not run: these payloads follow its documentation.
const events = {
  SessionStart: { source: "startup" },
  UserPromptSubmit: { prompt: "hello" },
  PreToolUse: { tool_name: "exec", tool_input: { command: "ls" } },
  PermissionRequest: { tool_name: "exec", tool_input: { command: "ls" } },
  PostToolUse: { tool_name: "exec", tool_input: { command: "ls" } },
  Stop: { stop_hook_active: false, last_assistant_message: "Done." },
};

it.each(WAYS)("refreshes the session on every event, and never a state, by the %s", async (way) => {
  const hook = await installHook(devin, { way });
  for (const [name, fields] of Object.entries(events)) {
    const payload = {
      hook_event_name: name,
      session_id: `bald-${name}`,
      prompt_id: "1",
      ...fields,
    };
    const reports = await hook.fire(payload, { DEVIN_PROJECT_DIR: "/home/user/project" });
    expect(summarise(reports)).toEqual([`session bald-${name}`]);
  }
  expect(await hook.fire({ hook_event_name: "Stop" })).toEqual([]);
});

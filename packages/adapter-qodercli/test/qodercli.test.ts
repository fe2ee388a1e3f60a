import { describeAdapter, summarise } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import { installHook, WAYS } from "../../adapter-testkit/test/replay.js";
import qodercli from "../src/index.js";

describeAdapter(qodercli, {
  file: ".qoder/hooks/nagi-agent-state.sh",
  resume: ["qodercli", "--resume", "abc-123"],
  overrides: { QODER_CONFIG_DIR: "moved/hooks/nagi-agent-state.sh" },
  userFiles: { ".qoder/settings.json": '{\n  // mine\n  "dynamicWindowTitle": false\n}\n' },
});

// No hook fires before a sign-in: this payload follows Qoder's code.
const start = {
  hook_event_name: "SessionStart",
  session_id: "5b1f6a52-7c0e-4d0b-9f43-2f6f3f0c1a11",
  transcript_path: "/home/user/.qoder/projects/project/5b1f6a52.jsonl",
  cwd: "/home/user/project",
  permission_mode: "default",
  source: "startup",
};

it.each(WAYS)("reports the session, but not a sub-agent's, by the %s", async (way) => {
  const hook = await installHook(qodercli, { way });
  expect(summarise(await hook.fire(start))).toEqual([`session ${start.session_id}`]);
  expect(await hook.fire({ ...start, agent_id: "a1", agent_type: "general" })).toEqual([]);
});

import { describeAdapter, readCapture } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import { installHook, WAYS } from "../../adapter-testkit/test/replay.js";
import gemini from "../src/index.js";

describeAdapter(gemini, {
  file: ".gemini/hooks/nagi-agent-state.sh",
  resume: ["gemini", "--resume", "abc-123"],
  overrides: { GEMINI_CLI_HOME: "moved/.gemini/hooks/nagi-agent-state.sh" },
  userFiles: {
    ".gemini/settings.json":
      '// mine\n{ "hooks": { "BeforeAgent": [{ "hooks": [{ "type": "command", "command": "date" }] }] } }\n',
  },
});

it.each(WAYS)("names a session as resumable only once it has a prompt, by the %s", async (way) => {
  const hook = await installHook(gemini, { way });
  const said = [];
  for (const payload of readCapture(new URL("fixtures/events.jsonl", import.meta.url))) {
    for (const { params } of await hook.fire(payload)) {
      expect(params.agent_session_path).toBe(payload.transcript_path);
      const id = params.agent_session_id.slice(0, 8);
      said.push([payload.source ?? "prompt", id, params.agent_session_fresh ?? false]);
    }
  }
  expect(said).toEqual([
    ["startup", "77202296", true],
    ["prompt", "77202296", false],
    ["clear", "ce4895f7", true],
    ["prompt", "ce4895f7", false],
    ["resume", "77202296", false],
  ]);
});

import { describeAdapter, readCapture, summarise } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import { installHook, WAYS } from "../../adapter-testkit/test/replay.js";
import copilot from "../src/index.js";

describeAdapter(copilot, {
  file: ".copilot/hooks/nagi-agent-state.sh",
  resume: ["copilot", "--resume=abc-123"],
  overrides: { COPILOT_HOME: "moved/hooks/nagi-agent-state.sh" },
  userFiles: {
    ".copilot/settings.json":
      '// mine\n{ "hooks": { "SessionStart": [{ "type": "command", "bash": "date" },] } }\n',
  },
});

const capture = readCapture(new URL("fixtures/events.jsonl", import.meta.url));

it.each(WAYS)(
  "names the session at each start and prompt of a real run, by the %s",
  async (way) => {
    const hook = await installHook(copilot, { way });
    const lines = [];
    for (const [index, payload] of capture.entries()) {
      for (const report of summarise(await hook.fire(payload))) {
        expect(report).toBe("session ec3bf7ef-414b-41c0-890e-bb2ec47ce614");
        lines.push(index + 1);
      }
    }
    expect(lines).toEqual([2, 3, 5, 11, 15, 16, 23, 24]);
  },
);

it.each(WAYS)("does not take a subagent's id for the session, by the %s", async (way) => {
  const hook = await installHook(copilot, { way });
  const [, parent, child] = readCapture(new URL("fixtures/subagent.jsonl", import.meta.url));
  expect(summarise(await hook.fire(parent))).toEqual([`session ${parent.session_id}`]);
  expect(await hook.fire(child)).toEqual([]);
});

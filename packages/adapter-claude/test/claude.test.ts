import { describeAdapter, readCapture, summarise } from "@nagi/adapter-testkit";
import { describe, expect, it } from "vitest";
import { installHook, WAYS } from "../../adapter-testkit/test/replay.js";
import claude from "../src/index.js";

describeAdapter(claude, {
  file: ".claude/hooks/nagi-agent-state.sh",
  resume: ["claude", "--resume", "abc-123"],
  overrides: { CLAUDE_CONFIG_DIR: "moved/hooks/nagi-agent-state.sh" },
  userFiles: {
    ".claude/settings.json":
      '{\n  "hooks": {\n    "SessionStart": [{ "hooks": [{ "type": "command", "command": "date" }] }]\n  }\n}\n',
  },
});

const capture = readCapture(new URL("fixtures/events.jsonl", import.meta.url));
const own = { CLAUDE_CODE_SESSION_ATTENDED: "1", CLAUDE_CODE_ENTRYPOINT: "cli" };
const headless = { CLAUDE_CODE_SESSION_ATTENDED: "0", CLAUDE_CODE_ENTRYPOINT: "sdk-cli" };
const daemon = { ...own, CLAUDE_CODE_SESSION_ATTENDED: "0", CLAUDE_JOB_DIR: "/jobs/1" };

describe.each(WAYS)("through the %s", (way) => {
  it("follows the pane's own session through a real run, and no other", async () => {
    const hook = await installHook(claude, { way });
    const envByLine = { 56: headless, 90: daemon, 91: daemon };
    const seen = [];
    for (const [index, payload] of capture.entries()) {
      for (const { method, params } of await hook.fire(payload, envByLine[index + 1] ?? own)) {
        expect(method).toBe("pane.report_agent_session");
        seen.push(
          `${index + 1} ${params.session_start_source} ${params.agent_session_id.slice(0, 8)}`,
        );
      }
    }
    expect(seen).toEqual([
      "1 startup 78a85c88",
      "41 clear 9c078248",
      "68 compact 9c078248",
      "73 resume 9c078248",
      "75 resume 9c078248",
      "81 resume 9c078248",
      "83 fork 5da7d760",
      "86 clear 31271360",
    ]);
  });

  it("is silent for subagents, and for other agents that run Claude's hooks", async () => {
    const hook = await installHook(claude, { way });
    const [start] = capture;
    const noTranscript = { ...start, transcript_path: undefined };
    expect(await hook.fire({ ...start, agent_id: "a1" }, own)).toEqual([]);
    expect(await hook.fire({ ...start, cursor_version: "2026.08.11" })).toEqual([]);
    expect(await hook.fire(noTranscript, { DEVIN_PROJECT_DIR: "/p" })).toEqual([]);
    expect(await hook.fire(noTranscript, { COPILOT_CLI: "1" })).toEqual([]);
  });

  it("reports the real Claude Code from another agent's terminal", async () => {
    const hook = await installHook(claude, { way });
    const reports = await hook.fire(capture[0], {
      ...own,
      DEVIN_PROJECT_DIR: "/p",
      COPILOT_CLI: "1",
    });
    expect(summarise(reports)).toEqual([`session ${capture[0].session_id}`]);
  });
});

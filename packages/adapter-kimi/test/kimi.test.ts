import { describeAdapter, readCapture, scratchHome, summarise } from "@nagi/adapter-testkit";
import { describe, expect, it } from "vitest";
import { installHook, WAYS } from "../../adapter-testkit/test/replay.js";
import kimi from "../src/index.js";

describeAdapter(kimi, {
  file: ".kimi-code/hooks/nagi-agent-state.sh",
  resume: ["kimi", "--session", "abc-123"],
  overrides: { KIMI_CODE_HOME: "moved/hooks/nagi-agent-state.sh" },
  userFiles: { ".kimi-code/config.toml": '# mine\n[[hooks]]\nevent = "Stop"\ncommand = "date"\n' },
});

const homeWithKimi = (version) =>
  scratchHome({ ".kimi-code/": "", "bin/kimi": `#!/bin/sh\necho ${version}\n` });

const capture = readCapture(new URL("fixtures/events.jsonl", import.meta.url));

/** After each of the user's actions, what each of its events reported; `-` is nothing. */
const truth = [
  "start:",
  "prompt: 1333 1333+working working idle",
  "approve: 1333+working working working blocked working working idle",
  "deny: 1333+working working working blocked working working idle",
  "question: 1333+working working blocked working idle",
  "question-dismissed: 1333+working working blocked working idle",
  "approval-escaped: 1333+working working working blocked working working idle",
  "interrupt: 1333+working working idle",
  "interrupt-before-first-token: 1333+working working idle",
  "interrupt-tool: 1333+working working working blocked working idle",
  "provider-error-400: 1333+working working idle",
  "provider-retry-500-then-interrupt: 1333+working working - idle",
  "subagent: 1333+working working working working working working blocked working working working working working idle",
  "background-subagent: 1333+working working working working working working - working working working - working idle",
  "compact: working idle",
  "new-session: 07ff -",
  "prompt-in-new-session: 07ff+working working idle",
  "quit: release",
  "resume: 1333+idle",
  "prompt-after-resume: 1333+working working idle",
  "quit: release",
];

const brief = (reports) =>
  summarise(reports)
    .map((report) => (report.startsWith("session") ? report.slice(-4) : report))
    .join("+") || "-";

it.each(WAYS)("reports the true state at every step of a real run, by the %s", async (way) => {
  const hook = await installHook(kimi, { way, home: homeWithKimi("2.1.0") });
  const steps = [];
  for (const { step, payload } of capture) {
    if (step) steps.push(`${step}:`);
    else steps.push(`${steps.pop()} ${brief(await hook.fire(payload))}`);
  }
  expect(steps).toEqual(truth);
});

describe("in runs that the capture lacks", () => {
  async function statesAfter(...events) {
    const hook = await installHook(kimi, { way: "drop folder" });
    const states = [];
    for (const event of events) {
      const [name, fields] = [event].flat();
      const reports = await hook.fire({ hook_event_name: name, session_id: "s", ...fields });
      states.push(summarise(reports).at(-1) ?? "-");
    }
    return states.join(" ");
  }
  const call = (name, id) => [name, { tool_call_id: id }];

  it("goes on working when a subagent fails, which fires no SubagentStop", async () => {
    expect(await statesAfter("UserPromptSubmit", "SubagentStart", "StopFailure", "Stop")).toBe(
      "working working working idle",
    );
  });

  it("stays blocked until the last of two approvals is answered", async () => {
    const [ask, answer] = ["PermissionRequest", "PermissionResult"];
    expect(
      await statesAfter(
        call(ask, "a"),
        call(ask, "b"),
        call(answer, "a"),
        call("PreToolUse", "c"),
        call(answer, "b"),
      ),
    ).toBe("blocked blocked blocked blocked working");
  });

  it("stays idle when a tool's end comes after Esc", async () => {
    expect(await statesAfter("PreToolUse", "Interrupt", "PostToolUseFailure")).toBe(
      "working idle idle",
    );
  });

  it("keeps working through an automatic compaction", async () => {
    const auto = { trigger: "auto" };
    expect(await statesAfter("UserPromptSubmit", ["PreCompact", auto], ["PostCompact", auto])).toBe(
      "working - -",
    );
  });
});

describe("Kimi's own version", () => {
  it("is refused below 0.14.0", async () => {
    const home = homeWithKimi("kimi, version 0.13.9");
    const before = home.snapshot();
    await expect(kimi.install(home)).rejects.toThrow("0.13.9 is too old");
    expect(home.snapshot()).toEqual(before);
  });

  it.each([
    ["0.14.0", false, 0],
    ["0.20.0", false, 0],
    ["2.1.0", true, 0],
    ["unknown", false, 1],
  ])("decides which events are safe to register: %s", async (version, turnStarted, warnings) => {
    const home = homeWithKimi(version);
    expect((await kimi.install(home)).warnings).toHaveLength(warnings);
    const config = home.read(".kimi-code/config.toml");
    expect(config.includes('"TurnStarted"')).toBe(turnStarted);
    expect(config).not.toMatch(/UserPromptQueued|TaskStarted|SessionHeartbeat/);
    expect((await kimi.status(home)).state).toBe("current");
  });
});

it("warns when one of the user's hooks disables them all", async () => {
  const home = homeWithKimi("2.1.0");
  home.write({
    ".kimi-code/config.toml": '[[hooks]]\nevent = "Stop"\ncommand = "date"\ntimeout = 5000\n',
  });
  expect((await kimi.install(home)).warnings).toEqual([
    expect.stringContaining("hook 1 has a timeout"),
  ]);
});

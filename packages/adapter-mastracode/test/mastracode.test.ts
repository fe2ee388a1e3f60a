import { describeAdapter, readCapture, scratchHome, summarise } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import { installHook, WAYS } from "../../adapter-testkit/test/replay.js";
import mastracode from "../src/index.js";

describeAdapter(mastracode, {
  file: ".mastracode/hooks/nagi-agent-state.sh",
  resume: ["mastracode", "--thread", "abc-123"],
  userFiles: {
    ".mastracode/hooks.json": '{ "Stop": [{ "type": "command", "command": "date" }] }\n',
  },
  createsDir: true,
});

const capture = readCapture(new URL("fixtures/events.jsonl", import.meta.url));

/** What each event of the capture reported, a line for each action of the user; `-` is nothing. */
const truth = {
  launch: "idle",
  reply: "working 65fb+working - idle -",
  approve: "working 65fb+working blocked - working working - - idle -",
  deny: "working 65fb+working blocked - working - idle -",
  esc: "working 65fb+working idle idle -",
  question: "working 65fb+working - blocked working working blocked -",
  answer: "working - - - - 65fb+working - idle -",
  error: "working 65fb+working idle -",
  "new thread": "working 1333+working - idle -",
  quit: "release release",
  restart: "1333+idle working 1333+working - idle - release release",
};

const brief = (reports) =>
  summarise(reports)
    .map((report) => (report.startsWith("session") ? report.slice(-4) : report))
    .join("+") || "-";

it.each(WAYS)("reports the true state at every step of a real run, by the %s", async (way) => {
  const hook = await installHook(mastracode, { way });
  const steps = [];
  for (const payload of capture) {
    const reports = await hook.fire(payload);
    steps.push(brief(reports));
    // A prompt's id may be the placeholder, or the thread before /new.
    if (payload.hook_event_name === "UserPromptSubmit" || payload.session_id === "session-init") {
      expect(reports[0].params.agent_session_id).toBeUndefined();
    }
  }
  expect(steps).toEqual(Object.values(truth).join(" ").split(" "));
});

it("ignores events of a run that the next one has overtaken", async () => {
  const hook = await installHook(mastracode, { way: "drop folder" });
  const fire = async (name, run_id) =>
    brief(await hook.fire({ hook_event_name: name, session_id: "abcd", run_id }));
  await fire("AgentStart", "one");
  await fire("AgentStart", "two");
  expect(await fire("AgentEnd", "one")).toBe("-");
  expect(await fire("AgentEnd", "two")).toBe("idle");
  expect(await fire("PreToolUse", "two")).toBe("-");
});

it("is not started by doctor, since --version would open its UI", async () => {
  const home = scratchHome({ "bin/mastracode": "#!/bin/sh\necho 1.2.3\n" });
  const [finding] = await mastracode.diagnose(home);
  expect(finding).toEqual({
    check: "executable",
    level: "ok",
    message: home.path("bin/mastracode"),
  });
});

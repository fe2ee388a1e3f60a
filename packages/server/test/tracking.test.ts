import { expect, it } from "vitest";
import { IGNORED } from "../src/model/reports.js";
import { SETTLE_MS } from "../src/model/tracked-state.js";
import { notifier } from "../src/subscribers/notifications.js";
import { trackingAlone } from "./tracking-harness.js";

/** An agent that has no pane, screen, keyboard or processes. */
async function reportsAlone() {
  const { tracker, intake, clock, knowledge } = await trackingAlone();
  const [changes, notifications] = [[], []];
  const notify = notifier(knowledge, "", (data) => notifications.push(data));
  tracker.changes.subscribe((change) => changes.push(change));
  tracker.changes.subscribe(notify.agentChanged);
  const agent = tracker.add("outside", "/");
  agent.watch({});
  const sender = { pane_id: agent.id, source: "nagi:hooked", agent: "hooked" };
  const report = (state, more) =>
    intake.receive({ method: "pane.report_agent", params: { ...sender, state, ...more } });
  const statuses = () => changes.flatMap(({ to }) => to?.status ?? []);
  return { agent, clock, changes, notifications, report, statuses };
}

it("tracks an agent through a turn from its reports alone, and notifies", async () => {
  const { clock, notifications, report, statuses } = await reportsAlone();
  await report("working");
  await report("blocked", { message: "May I?" });
  await report("working");
  await report("idle");
  await clock.advance(SETTLE_MS - 1);
  expect(statuses()).toEqual(["working", "blocked", "working"]);
  await clock.advance(1);
  expect(statuses()).toEqual(["working", "blocked", "working", "done"]);
  expect(notifications).toMatchObject([
    { pane_id: "outside", title: "hooked needs you", body: "May I?" },
    { pane_id: "outside", title: "hooked is done", body: "" },
  ]);
});

it("names what each event changed, and is silent about one that changed nothing", async () => {
  const { agent, changes, report } = await reportsAlone();
  const types = () => changes.splice(0).map(({ type }) => type);
  await report("working", { agent_session_id: "s1" });
  expect(types()).toEqual(["identity", "status", "details", "conversation", "evidence"]);
  await report("working", { agent_session_id: "s1" });
  expect(types()).toEqual([]);
  agent.note({ cwd: "/elsewhere" });
  expect(types()).toEqual(["details", "directory"]);
  agent.note({ terminalTitle: "⠋ Fixing" });
  agent.note({ terminalTitle: "⠙ Fixing" });
  expect(types()).toEqual(["details"]);
});

it("takes a lower seq once the wall clock has been set back, and keeps the status's age", async () => {
  const { agent, clock, report } = await reportsAlone();
  await report("working", { seq: 10 });
  await clock.advance(3000);
  expect(await report("working", { seq: 5 })).toBe(IGNORED.stale);
  expect(agent.state.ignored).toMatchObject([{ at_ms: clock.wall(), state: "working" }]);
  clock.setWallBy(-60_000);
  expect(await report("working", { seq: 5 })).toBeUndefined();
  expect(clock.wall() - agent.state.statusSince).toBe(3000);
});

it("publishes nothing once it has stopped", async () => {
  const { agent, clock, report, statuses } = await reportsAlone();
  await report("working");
  await report("idle");
  agent.stop();
  await clock.advance(SETTLE_MS);
  expect(statuses()).toEqual(["working"]);
});

import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { advance, nextDeadline } from "../src/state/advance.js";
import { FORGET_MS, INITIAL_STATE, QUIET_MS, SETTLE_MS } from "../src/state/pane-state.js";
import { IGNORED } from "../src/state/reports.js";
import { authorship, rollUp } from "../src/state/status.js";

const AGENTS = {
  hooked: { id: "hooked", author: "integration", prefer: "id" },
  filed: { id: "filed", author: "integration", prefer: "path", switchSources: ["new"] },
  drawn: { id: "drawn", author: "screen", prefer: "id", switchSources: ["clear", "resume"] },
};
const ROOT = { kind: "root" };
const NESTED = { kind: "nested" };

const from = (agent, fields) => ({
  source: `nagi:${agent}`,
  agent,
  known: AGENTS[agent],
  origin: { kind: "unknown" },
  ...fields,
});

/** A pane with a clock of its own, which records each status that it announces. */
function model() {
  let now = 0;
  const pane = {
    state: INITIAL_STATE,
    seen: [],
    send(event) {
      const { state, ignored, changes } = advance(pane.state, event, now);
      pane.state = state;
      pane.seen.push(...changes.map(({ status }) => status));
      return ignored;
    },
    wait(ms) {
      const end = now + ms;
      while ((nextDeadline(pane.state) ?? Infinity) <= end) {
        now = nextDeadline(pane.state);
        pane.send({ type: "tick" });
      }
      now = end;
    },
    start: (agent, pid = 10) => pane.send({ type: "foreground", job: { pid, agent } }),
    exit: () => pane.send({ type: "exit" }),
    screen: (state, visible = true) => pane.send({ type: "screen", state, visible }),
    report: (agent, state, more) => pane.send(from(agent, { type: "state", state, ...more })),
    session: (agent, sessionId, more) =>
      pane.send(from(agent, { type: "session", sessionId, ...more })),
    release: (agent, more) => pane.send(from(agent, { type: "release", ...more })),
    get status() {
      return pane.state.shown.status;
    },
    get id() {
      return pane.state.session?.id;
    },
  };
  return pane;
}

const custom = { source: "custom:ci" };

describe("authority", () => {
  it("reads the screen until a lifecycle integration reports a state", () => {
    const pane = model();
    pane.start("hooked");
    pane.session("hooked", "a");
    pane.screen("blocked");
    expect(authorship(pane.state)).toMatchObject({ author: "screen", state: "blocked" });
    pane.report("hooked", "working");
    pane.screen("blocked");
    expect(authorship(pane.state)).toMatchObject({ author: "integration", state: "working" });
  });

  it("takes only the session from a session integration", () => {
    const pane = model();
    pane.start("drawn");
    pane.screen("idle");
    expect(pane.report("drawn", "working", { sessionId: "a" })).toBe(IGNORED.screenAuthority);
    expect(pane.release("drawn")).toBe(IGNORED.screenAuthority);
    expect([pane.status, pane.id]).toEqual(["idle", "a"]);
  });

  it("gives a custom source the state until it releases, and never the session", () => {
    const pane = model();
    pane.start("drawn");
    pane.session("drawn", "a");
    pane.screen("working");
    pane.report("linter", "blocked", { ...custom, sessionId: "b" });
    expect(pane.state.shown).toEqual({ agent: "linter", status: "blocked" });
    expect(pane.session("drawn", "b", custom)).toBe(IGNORED.customSession);
    expect(pane.release("linter", { source: "custom:other" })).toBe(IGNORED.notReporter);
    pane.release("linter", custom);
    expect([pane.state.shown, pane.id]).toEqual([{ agent: "drawn", status: "working" }, "a"]);
  });

  it("lets a newer dialog beat a custom report about the same agent", () => {
    const pane = model();
    pane.start("drawn");
    pane.report("drawn", "working", custom);
    pane.screen("blocked");
    expect(pane.status).toBe("blocked");
    pane.report("drawn", "working", custom);
    pane.screen("blocked");
    expect(pane.status).toBe("working");
  });

  it("refuses a custom source while an official integration reports", () => {
    const pane = model();
    pane.report("hooked", "working");
    expect(pane.report("linter", "blocked", custom)).toBe(IGNORED.officialReporter);
  });

  it("shows no state for an agent that is suspended in a subshell", () => {
    const pane = model();
    pane.start("hooked");
    pane.report("hooked", "working");
    pane.send({ type: "foreground", job: { pid: 5 } });
    expect(pane.status).toBe("unknown");
    pane.start("hooked");
    expect(pane.status).toBe("working");
  });

  it("keeps a custom label through an agent's exit", () => {
    const pane = model();
    pane.start("drawn");
    pane.report("linter", "working", custom);
    pane.exit();
    expect(pane.seen.at(-1)).toBe("working");
  });

  it("refuses another agent than the one that has the pane, detected or not", () => {
    const detected = model();
    detected.start("drawn");
    expect(detected.report("hooked", "working")).toBe(IGNORED.otherAgent);
    const undetected = model();
    undetected.session("drawn", "a");
    expect(undetected.session("hooked", "b")).toBe(IGNORED.otherAgent);
  });

  it("keeps what an agent reported before its process was noticed", () => {
    const pane = model();
    pane.report("hooked", "working", { seq: 5n, sessionId: "a" });
    pane.start("hooked");
    expect(pane.report("hooked", "idle", { seq: 4n })).toBe(IGNORED.stale);
    expect([pane.status, pane.id]).toEqual(["working", "a"]);
  });

  it("hands the state to the screen and forgets the session on a clear", () => {
    const pane = model();
    pane.start("hooked");
    pane.report("hooked", "working", { sessionId: "a" });
    pane.send({ type: "clear" });
    pane.screen("blocked");
    expect(pane.report("hooked", "working")).toBe(IGNORED.released);
    expect([pane.status, pane.id]).toEqual(["blocked", undefined]);
  });
});

describe("order", () => {
  it("tells apart numbers that a double would round together", () => {
    const pane = model();
    const seq = 1_800_000_000_000_000_001n;
    pane.report("hooked", "working", { seq });
    expect(pane.report("hooked", "blocked", { seq: seq + 1n })).toBeUndefined();
    expect(pane.report("hooked", "working", { seq })).toBe(IGNORED.stale);
    expect(pane.report("hooked", "working")).toBe(IGNORED.unsequenced);
  });

  it("refuses late reports after a release, until the session is opened again", () => {
    const pane = model();
    pane.report("hooked", "working", { seq: 1n, sessionId: "a" });
    pane.release("hooked", { seq: 2n });
    expect(pane.report("hooked", "working", { seq: 3n, sessionId: "a" })).toBe(IGNORED.released);
    expect([pane.status, pane.id]).toEqual(["unknown", "a"]);
    pane.session("hooked", "a", { seq: 4n });
    expect(pane.report("hooked", "working", { seq: 5n })).toBeUndefined();
  });

  it("detects a released agent again after a moment", () => {
    const pane = model();
    pane.start("hooked");
    pane.report("hooked", "working");
    pane.release("hooked");
    pane.screen("idle");
    expect(pane.state.shown).toEqual({ agent: undefined, status: "unknown" });
    pane.wait(QUIET_MS);
    expect(pane.state.shown).toEqual({ agent: "hooked", status: "idle" });
  });

  it("refuses late reports after an exit, and lets a new process count from the start", () => {
    const pane = model();
    pane.start("hooked");
    pane.report("hooked", "working", { seq: 100n });
    pane.exit();
    expect(pane.report("hooked", "working", { seq: 101n })).toBe(IGNORED.exited);
    pane.start("hooked", 11);
    expect(pane.report("hooked", "working", { seq: 1n })).toBeUndefined();
  });

  it("follows an agent behind a wrapper through its exit and its next start", () => {
    const pane = model();
    for (const pid of [10, 11]) {
      pane.start(undefined, pid);
      pane.report("hooked", "working", { seq: 1n, sessionId: "a" });
      expect(pane.state.shown).toEqual({ agent: "hooked", status: "working" });
      pane.wait(5000);
      pane.exit();
      expect(pane.status).toBe("unknown");
    }
  });

  it("keeps a report whose command only delivered it", () => {
    const pane = model();
    pane.start(undefined);
    pane.report("hooked", "working", { sessionId: "a" });
    pane.exit();
    pane.wait(FORGET_MS);
    expect([pane.status, pane.id]).toEqual(["working", "a"]);
  });
});

describe("done", () => {
  it("follows a turn that nobody saw, and ends when the pane is viewed", () => {
    const pane = model();
    pane.report("hooked", "idle");
    pane.report("hooked", "working");
    pane.report("hooked", "idle");
    pane.wait(SETTLE_MS);
    pane.report("hooked", "idle");
    pane.send({ type: "viewed", viewed: true });
    pane.report("hooked", "working");
    pane.report("hooked", "idle");
    pane.wait(SETTLE_MS);
    expect(pane.seen).toEqual(["idle", "working", "done", "idle", "working", "idle"]);
  });

  it("does not come from a flicker between steps", () => {
    const pane = model();
    pane.report("hooked", "blocked");
    pane.report("hooked", "idle");
    pane.wait(150);
    pane.report("hooked", "working");
    pane.wait(5000);
    expect(pane.seen).toEqual(["blocked", "working"]);
  });

  it("does not come from starting up, but does from a reported unknown", () => {
    const pane = model();
    pane.start("hooked");
    pane.screen("idle");
    pane.wait(5000);
    pane.report("hooked", "unknown");
    pane.report("hooked", "idle");
    pane.wait(SETTLE_MS);
    expect(pane.seen).toEqual(["unknown", "idle", "unknown", "done"]);
  });

  it("wakes waiters when a working agent exits, or releases just after its turn", () => {
    const killed = model();
    killed.start("hooked");
    killed.report("hooked", "working");
    killed.exit();
    expect(killed.seen.slice(-3)).toEqual(["done", "idle", "unknown"]);
    const headless = model();
    headless.report("hooked", "working");
    headless.report("hooked", "idle");
    headless.release("hooked");
    expect(headless.seen).toEqual(["working", "done", "unknown"]);
  });

  it("outranks working, but not blocked, in a workspace", () => {
    expect(rollUp(["idle", "working", "done"])).toBe("done");
    expect(rollUp(["done", "blocked"])).toBe("blocked");
    expect(rollUp(["unknown", "idle"])).toBe("idle");
  });
});

describe("sessions", () => {
  it("switches without ancestors only for the agent's own start sources", () => {
    const pane = model();
    pane.start("drawn");
    pane.session("drawn", "a", { startSource: "startup" });
    expect(pane.session("drawn", "b", { startSource: "startup" })).toBe(IGNORED.otherSession);
    pane.session("drawn", "c", { startSource: "clear" });
    expect(pane.id).toBe("c");
    pane.session("drawn", "d", { startSource: "startup", origin: ROOT });
    expect(pane.id).toBe("d");
  });

  it("applies a child's state under the old id, and drops one with another path", () => {
    const pane = model();
    pane.session("filed", "a", { sessionPath: "/s/a" });
    expect(pane.report("filed", "blocked", { sessionId: "b" })).toBeUndefined();
    expect(pane.report("filed", "working", { sessionPath: "/s/b" })).toBe(IGNORED.otherSession);
    expect([pane.status, pane.state.session.path]).toEqual(["blocked", "/s/a"]);
  });

  it("refuses all that a nested run sends, without moving the sequence", () => {
    const pane = model();
    pane.start("hooked");
    pane.report("hooked", "working", { seq: 1n, sessionId: "a", origin: ROOT });
    const nested = { sessionId: "b", seq: 50n };
    expect(pane.session("hooked", "b", { ...nested, origin: NESTED })).toBe(IGNORED.nested);
    expect(pane.report("hooked", "idle", nested)).toBe(IGNORED.nested);
    expect(pane.release("hooked", nested)).toBe(IGNORED.nested);
    expect(pane.report("hooked", "blocked", { seq: 2n, sessionId: "a" })).toBeUndefined();
    pane.session("hooked", "b", { seq: 3n, origin: ROOT });
    expect(pane.report("hooked", "working", { seq: 4n, sessionId: "b" })).toBeUndefined();
  });

  it("ignores the end of a session that the agent has already left", () => {
    const pane = model();
    pane.report("hooked", "idle", { sessionId: "a" });
    pane.session("hooked", "b");
    expect(pane.release("hooked", { sessionId: "a" })).toBe(IGNORED.otherSession);
  });

  it.each(["-x", "", " ", "a\nb", "x".repeat(513)])("refuses the id %j", (id) => {
    expect(model().session("hooked", id)).toBe(IGNORED.badSession);
  });

  it("forgets a session only once the shell has outlived the agent", () => {
    const pane = model();
    pane.start("drawn");
    pane.session("drawn", "a");
    pane.exit();
    pane.wait(FORGET_MS - 1);
    expect(pane.id).toBe("a");
    pane.wait(1);
    expect(pane.id).toBeUndefined();
  });

  it("keeps a session through Ctrl-Z, even while another agent comes and goes", () => {
    const pane = model();
    pane.start("hooked");
    pane.report("hooked", "blocked", { sessionId: "a" });
    pane.send({ type: "foreground" });
    pane.wait(60_000);
    expect([pane.status, pane.id]).toEqual(["unknown", "a"]);
    pane.start("drawn", 11);
    pane.session("drawn", "b");
    pane.exit();
    pane.wait(60_000);
    expect(pane.id).toBe("a");
    pane.start("hooked");
    expect([pane.status, pane.id]).toEqual(["blocked", "a"]);
  });

  it.each([
    ["nothing", undefined],
    ["an unrecognised job", { pid: 10 }],
  ])("adds the launch to a session that was named while it saw %s", (_, earlier) => {
    const pane = model();
    const launch = { flags: ["--fast"], env: { PROFILE: "work" } };
    pane.send({ type: "foreground", job: earlier });
    pane.session("drawn", "a");
    pane.send({ type: "foreground", job: { pid: 10, agent: "drawn", launch } });
    expect(pane.state.session).toMatchObject({ id: "a", launch });
  });

  it("keeps the session of a failed resume, and its launch through a good one", () => {
    const session = { agent: "drawn", id: "a", launch: { flags: ["--fast"], env: {} } };
    const [failed, good] = [model(), model()];
    for (const pane of [failed, good]) {
      pane.send({ type: "restore", session, resuming: true });
      expect(pane.state.shown).toEqual({ agent: "drawn", status: "idle" });
      pane.start("drawn");
    }
    failed.exit();
    failed.send({ type: "resume-ended", failed: true });
    failed.wait(60_000);
    expect(failed.id).toBe("a");
    good.session("drawn", "b", { startSource: "startup" });
    expect(good.state.session).toMatchObject({ id: "b", launch: { flags: ["--fast"] } });
  });
});

describe("with shuffled, repeated and stale reports", () => {
  const options = { seed: 20_261_225, numRuns: 300 };
  const state = fc.constantFrom("idle", "working", "blocked");
  const BASE = 2n ** 60n;

  it("ends in the state and session of the newest report, whatever a nested run sends", () => {
    const history = fc
      .array(fc.record({ state, sessionId: fc.constantFrom("a", "b") }), { minLength: 1 })
      .map((steps) => steps.map((step, index) => ({ ...step, seq: BASE + BigInt(index) })));
    const nested = fc.record({ state, seq: fc.bigInt(BASE, BASE + 99n) });
    const deliveries = fc.tuple(history, fc.array(nested)).chain(([own, others]) => {
      const noise = others.map((report) => ({ ...report, sessionId: "n", origin: NESTED }));
      const all = [...own, ...own, ...noise];
      return fc.tuple(fc.constant(own.at(-1)), fc.shuffledSubarray(all, { minLength: all.length }));
    });
    fc.assert(
      fc.property(deliveries, fc.nat(2 * SETTLE_MS), ([newest, reports], gap) => {
        const pane = model();
        pane.start("hooked");
        for (const report of reports) {
          pane.report("hooked", report.state, report);
          pane.wait(gap);
        }
        pane.wait(SETTLE_MS);
        expect(pane.status === "done" ? "idle" : pane.status).toBe(newest.state);
        expect(pane.id).toBe(newest.sessionId);
      }),
      options,
    );
  });

  it("holds its invariants under any mix of events", () => {
    const agent = fc.constantFrom("hooked", "filed", "drawn", "linter");
    const report = fc
      .tuple(
        agent,
        fc.record({
          type: fc.constantFrom("state", "state", "session", "release"),
          state,
          seq: fc.option(fc.bigInt(0n, 20n), { nil: undefined }),
          sessionId: fc.constantFrom(undefined, "a", "b", "-bad"),
          origin: fc.constantFrom(ROOT, NESTED, { kind: "unknown" }),
        }),
        fc.constantFrom({}, {}, custom),
      )
      .map(([name, fields, source]) => from(name, { ...fields, ...source }));
    const job = fc.record({ pid: fc.nat(3), agent: fc.constantFrom(undefined, "hooked", "drawn") });
    const other = fc.oneof(
      fc.record({ type: fc.constant("foreground"), job: fc.option(job, { nil: undefined }) }),
      fc.record({ type: fc.constant("screen"), state, visible: fc.boolean() }),
      fc.record({ type: fc.constant("viewed"), viewed: fc.boolean() }),
      fc.constantFrom({ type: "exit" }, { type: "clear" }),
    );
    const steps = fc.array(fc.tuple(fc.oneof(report, other), fc.nat(1500)), {
      maxLength: 60,
      size: "max",
    });
    fc.assert(
      fc.property(steps, (events) => {
        const pane = model();
        for (const [event, pause] of events) {
          const before = Object.freeze(pane.state);
          const ignored = pane.send(event);
          const after = pane.state;
          const official = event.known && event.source === `nagi:${event.agent}`;
          if (event.source && (!official || event.type === "release" || event.origin === NESTED)) {
            expect(after.session).toBe(before.session);
          }
          if (ignored && ignored !== IGNORED.screenAuthority) {
            expect(after.reporter).toBe(before.reporter);
          }
          expect(after.session?.id).not.toBe("-bad");
          expect(after.viewed && after.shown.status === "done").toBe(false);
          expect(after.reporter?.official && after.reporter.agent === "drawn").toBeFalsy();
          pane.wait(pause);
        }
        pane.wait(FORGET_MS);
        expect(nextDeadline(pane.state)).toBeUndefined();
        expect(pane.status === "done" ? "idle" : pane.status).toBe(authorship(pane.state).state);
      }),
      options,
    );
  });
});

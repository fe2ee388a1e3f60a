import { describe, expect, it } from "vitest";
import { IGNORED } from "../src/model/reports.js";
import { authorship, rollUp } from "../src/model/status.js";
import { FORGET_MS, QUIET_MS, SETTLE_MS } from "../src/model/tracked-state.js";
import { custom, model } from "./state-harness.js";

describe("authority", () => {
  it("reads the screen until a lifecycle integration reports a state", () => {
    const pane = model();
    pane.start("hooked");
    pane.conversation("hooked", "a");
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
    expect(pane.report("drawn", "working", { conversationId: "a" })).toBe(IGNORED.screenAuthority);
    expect(pane.release("drawn")).toBe(IGNORED.screenAuthority);
    expect([pane.status, pane.id]).toEqual(["idle", "a"]);
  });

  it("gives a custom source the state until it releases, and never the session", () => {
    const pane = model();
    pane.start("drawn");
    pane.conversation("drawn", "a");
    pane.screen("working");
    pane.report("linter", "blocked", { ...custom, conversationId: "b" });
    expect(pane.state.shown).toEqual({ agent: "linter", status: "blocked" });
    expect(pane.conversation("drawn", "b", custom)).toBe(IGNORED.customConversation);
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
    undetected.conversation("drawn", "a");
    expect(undetected.conversation("hooked", "b")).toBe(IGNORED.otherAgent);
  });

  it("keeps what an agent reported before its process was noticed", () => {
    const pane = model();
    pane.report("hooked", "working", { seq: 5n, conversationId: "a" });
    pane.start("hooked");
    expect(pane.report("hooked", "idle", { seq: 4n })).toBe(IGNORED.stale);
    expect([pane.status, pane.id]).toEqual(["working", "a"]);
  });

  it.each([
    ["a", { flags: ["--deny", "x"], launcher: "jail" }],
    ["b", { flags: [] }],
  ])("takes no launch from a command that only delivered the session %s", (id, expected) => {
    const pane = model();
    const launch = { flags: ["--deny", "x"], launcher: "jail" };
    pane.send({
      type: "restore",
      conversation: { agent: "hooked", id: "a", launch },
      resuming: false,
    });
    pane.start(undefined);
    pane.send({ type: "launch", launch: { flags: [], launcher: "curl" } });
    pane.conversation("hooked", id);
    pane.exit();
    const { flags, launcher } = pane.state.conversation.launch;
    expect({ flags, launcher }).toEqual(expected);
  });

  it("hands the state to the screen and forgets the session on a clear", () => {
    const pane = model();
    pane.start("hooked");
    pane.report("hooked", "working", { conversationId: "a" });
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
    pane.report("hooked", "working", { seq: 1n, conversationId: "a" });
    pane.release("hooked", { seq: 2n });
    expect(pane.report("hooked", "working", { seq: 3n, conversationId: "a" })).toBe(
      IGNORED.released,
    );
    expect([pane.status, pane.id]).toEqual(["unknown", "a"]);
    pane.conversation("hooked", "a", { seq: 4n });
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
      pane.report("hooked", "working", { seq: 1n, conversationId: "a" });
      expect(pane.state.shown).toEqual({ agent: "hooked", status: "working" });
      pane.wait(5000);
      pane.exit();
      expect(pane.status).toBe("unknown");
    }
  });

  it("keeps a report whose command only delivered it", () => {
    const pane = model();
    pane.start(undefined);
    pane.report("hooked", "working", { conversationId: "a" });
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

import { describe, expect, it } from "vitest";
import { IGNORED } from "../src/model/reports.js";
import { FORGET_MS } from "../src/model/tracked-state.js";
import { AGENTS, model, NESTED, ROOT } from "./state-harness.js";

describe("conversations", () => {
  it("switches without ancestors only for the agent's own start sources", () => {
    const pane = model();
    pane.start("drawn");
    pane.conversation("drawn", "a", { startSource: "startup" });
    expect(pane.conversation("drawn", "b", { startSource: "startup" })).toBe(
      IGNORED.otherConversation,
    );
    pane.conversation("drawn", "c", { startSource: "clear" });
    expect(pane.id).toBe("c");
    pane.conversation("drawn", "d", { startSource: "startup", origin: ROOT });
    expect(pane.id).toBe("d");
  });

  it("keeps the id that the transcript is named after, when the agent takes another", () => {
    const pane = model();
    const inFile = (name) => ({
      known: { ...AGENTS.drawn, namesTranscript: true },
      conversationPath: `/chats/session-${name}.jsonl`,
      origin: ROOT,
    });
    pane.start("drawn");
    pane.conversation("drawn", "aaaaaaaa-1", { ...inFile("aaaaaaaa"), fresh: true });
    pane.conversation("drawn", "bbbbbbbb-2", inFile("aaaaaaaa"));
    expect([pane.id, pane.state.conversation.fresh]).toEqual(["aaaaaaaa-1", undefined]);
    pane.conversation("drawn", "cccccccc-3", inFile("cccccccc"));
    expect(pane.id).toBe("cccccccc-3");
  });

  it("applies a child's state under the old id, and drops one with another path", () => {
    const pane = model();
    pane.conversation("filed", "a", { conversationPath: "/s/a" });
    expect(pane.report("filed", "blocked", { conversationId: "b" })).toBeUndefined();
    expect(pane.report("filed", "working", { conversationPath: "/s/b" })).toBe(
      IGNORED.otherConversation,
    );
    expect([pane.status, pane.state.conversation.path]).toEqual(["blocked", "/s/a"]);
  });

  it("refuses all that a nested run sends, without moving the sequence", () => {
    const pane = model();
    pane.start("hooked");
    pane.report("hooked", "working", { seq: 1n, conversationId: "a", origin: ROOT });
    const nested = { conversationId: "b", seq: 50n };
    expect(pane.conversation("hooked", "b", { ...nested, origin: NESTED })).toBe(IGNORED.nested);
    expect(pane.report("hooked", "idle", nested)).toBe(IGNORED.nested);
    expect(pane.release("hooked", nested)).toBe(IGNORED.nested);
    expect(pane.report("hooked", "blocked", { seq: 2n, conversationId: "a" })).toBeUndefined();
    pane.conversation("hooked", "b", { seq: 3n, origin: ROOT });
    expect(pane.report("hooked", "working", { seq: 4n, conversationId: "b" })).toBeUndefined();
  });

  it("ignores the end of a session that the agent has already left", () => {
    const pane = model();
    pane.report("hooked", "idle", { conversationId: "a" });
    pane.conversation("hooked", "b");
    expect(pane.release("hooked", { conversationId: "a" })).toBe(IGNORED.otherConversation);
  });

  it.each(["-x", "", " ", "a\nb", "x".repeat(513)])("refuses the id %j", (id) => {
    expect(model().conversation("hooked", id)).toBe(IGNORED.badConversation);
  });

  it("forgets a session only once the shell has outlived the agent", () => {
    const pane = model();
    pane.start("drawn");
    pane.conversation("drawn", "a");
    pane.exit();
    pane.wait(FORGET_MS - 1);
    expect(pane.id).toBe("a");
    pane.wait(1);
    expect(pane.id).toBeUndefined();
  });

  it("keeps a session through Ctrl-Z, even while another agent comes and goes", () => {
    const pane = model();
    pane.start("hooked");
    pane.report("hooked", "blocked", { conversationId: "a" });
    pane.send({ type: "foreground" });
    pane.wait(60_000);
    expect([pane.status, pane.id]).toEqual(["unknown", "a"]);
    pane.start("drawn", 11);
    pane.conversation("drawn", "b");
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
    pane.conversation("drawn", "a");
    pane.send({ type: "foreground", job: { pid: 10, agent: "drawn", launch } });
    expect(pane.state.conversation).toMatchObject({ id: "a", launch });
  });

  it("keeps the session of a failed resume, and its launch through a good one", () => {
    const conversation = { agent: "drawn", id: "a", launch: { flags: ["--fast"], env: {} } };
    const [failed, good] = [model(), model()];
    for (const pane of [failed, good]) {
      pane.send({ type: "restore", conversation, resuming: true });
      expect(pane.state.shown).toEqual({ agent: "drawn", status: "idle" });
      pane.start("drawn");
    }
    failed.exit();
    failed.send({ type: "resume-ended", failed: true });
    failed.wait(60_000);
    expect(failed.id).toBe("a");
    good.conversation("drawn", "b", { startSource: "startup" });
    expect(good.state.conversation).toMatchObject({ id: "b", launch: { flags: ["--fast"] } });
  });
});

import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { forgetHistory } from "../src/history.js";
import {
  ADAPTERS,
  ENGINES,
  refusal,
  resumed,
  runningHost,
  scratchHost,
  startWithSession,
} from "./server-harness.js";

const listed = async (host, query) => (await host.call("history.list", query)).conversations;
const left = async (host) => (await host.call("history.left")).conversations;
const ids = async (conversations) => (await conversations).map(({ id }) => id);
const folderOf = (host) => join(host.paths.stateDir, "history");

async function quit(host, paneId) {
  await host.run(paneId, "exit");
  await expect.poll(async () => (await host.pane(paneId)).agent).toBeUndefined();
}

async function startNamed(host, name, id) {
  const { pane_id } = (await host.call("agent.start", { name, argv: ["drawn"] })).agent;
  await host.becomes(pane_id, { agent_status: "idle" });
  await host.session(pane_id, "drawn", id);
  return pane_id;
}

describe.each(ENGINES)("the history, on %s", (engine) => {
  it("keeps a conversation that is replaced, quit or closed, newest first", async () => {
    const host = await runningHost(engine);
    const cwd = host.directory("shop");
    const paneId = await startWithSession(host, "drawn --model big 'a secret prompt'", { cwd });
    await host.session(paneId, "drawn", "s2", { session_start_source: "clear" });
    await quit(host, paneId);
    await host.call("pane.close", { pane_id: await startNamed(host, "review", "s3") });
    await startNamed(host, "live", "s4");

    expect(await listed(host)).toMatchObject([
      { id: "s4", state: "running", name: "live" },
      { id: "s3", state: "exited", name: "review" },
      { id: "s2", state: "exited", agent: "drawn", cwd, flags: ["--model", "big"] },
      { id: "s1", state: "exited", pane_id: paneId },
    ]);
    const files = readdirSync(folderOf(host)).map((name) => join(folderOf(host), name));
    expect(files.map((file) => readFileSync(file, "utf8")).join()).not.toContain("prompt");
  });

  it("keeps no conversation that cannot be resumed yet, and starts its agent afresh", async () => {
    const host = await runningHost(engine);
    const paneId = await startWithSession(host, "drawn --model big");
    const fresh = { agent_session_fresh: true, session_start_source: "clear" };
    await host.session(paneId, "drawn", "s2", fresh);
    expect((await host.pane(paneId)).agent_session).toBeUndefined();
    expect(await listed(host)).toMatchObject([{ id: "s1", state: "exited" }]);

    expect(await resumed(host, paneId)).toMatchObject({ args: "--model big" });
    await host.becomes(paneId, { agent_status: "idle" });
    await host.session(paneId, "drawn", "s3", { ...fresh, session_start_source: "startup" });
    await host.session(paneId, "drawn", "s3");
    // Once it can be resumed, a late word of its start changes nothing.
    await host.session(paneId, "drawn", "s3", fresh);
    expect(await ids(listed(host))).toEqual(["s3", "s1"]);
    expect(await resumed(host, paneId)).toMatchObject({ args: "--resume s3 --model big" });
  });

  it("reads a transcript where the hook says it is, and resumes by id all the same", async () => {
    const host = scratchHost(engine);
    const readTopics = async ({ conversations }) => conversations.map(({ path }) => path ?? "");
    const events = { sessionId: ["id"], transcriptPath: "file", rules: [] };
    const options = { adapters: [{ ...ADAPTERS[0], events, readTopics }] };
    await host.start(options);
    const paneId = await startWithSession(host, "drawn");
    await host.session(paneId, "drawn", "s1", { agent_session_path: "/chats/1.jsonl" });
    await host.becomes(paneId, { agent_session: { kind: "id", value: "s1" } });
    expect(await resumed(host, paneId, options)).toMatchObject({ args: "--resume s1" });
    expect(await listed(host)).toMatchObject([{ id: "s1", topic: "/chats/1.jsonl" }]);
  });

  it("finds words in the topic, name and directory", async () => {
    const host = scratchHost(engine);
    const readTopics = async ({ conversations }) =>
      conversations.map(({ id }) => (id === "s1" ? "Fix the Login" : ""));
    await host.start({ adapters: [{ ...ADAPTERS[0], readTopics }, ADAPTERS[1]] });
    await startWithSession(host, "drawn", { cwd: host.directory("shop") });
    await startNamed(host, "review", "s2");
    expect(await listed(host, { words: ["LOGIN shop"] })).toMatchObject([
      { topic: "Fix the Login" },
    ]);
    expect(await ids(listed(host, { words: ["view"], agent: "drawn-code" }))).toEqual(["s2"]);
    expect(await listed(host, { words: ["login", "review"] })).toEqual([]);
    expect(await listed(host, { agent: "hooked" })).toEqual([]);
    expect(await refusal(listed(host, { agent: "nobody" }))).toBe("invalid_agent");
  });

  it("notes the branch that the agent was last on", async () => {
    const host = await runningHost(engine);
    const head = join(host.directory("shop/.git"), "HEAD");
    writeFileSync(head, "ref: refs/heads/main\n");
    const paneId = await startWithSession(host, "drawn", { cwd: host.directory("shop") });
    writeFileSync(head, "ref: refs/heads/pay\n");
    await host.becomes(paneId, { branch: "pay" });
    await quit(host, paneId);
    writeFileSync(head, "ref: refs/heads/later\n");
    await host.becomes(paneId, { branch: "later" });
    expect(await listed(host, { words: ["pay"] })).toMatchObject([{ branch: "pay" }]);
  });

  it("shows an agent that left until it is dismissed, and does not restore it", async () => {
    const host = await runningHost(engine);
    const events = await host.follow({ type: "history.changed" });
    const paneId = await startWithSession(host, "drawn");
    expect(await left(host)).toEqual([]);
    await quit(host, paneId);
    await expect.poll(() => events).not.toEqual([]);
    expect(await left(host)).toMatchObject([{ id: "s1", state: "exited", pane_id: paneId }]);
    expect((await host.call("agent.list")).agents).toEqual([]);

    await expect.poll(async () => (await host.pane(paneId)).agent_session).toBeUndefined();
    await host.restart();
    expect(await ids(left(host))).toEqual(["s1"]);
    expect((await host.pane(paneId)).agent).toBeUndefined();
    await host.call("history.dismiss", { id: "s1" });
    await host.restart();
    expect(await left(host)).toEqual([]);
    expect(await ids(listed(host))).toEqual(["s1"]);
  });

  it("resumes in the old pane, once, however many ask", async () => {
    const host = await runningHost(engine);
    const paneId = await startWithSession(host, "drawn --model big");
    await quit(host, paneId);
    const answers = await Promise.all(
      [1, 2, 3].map(() => host.call("history.resume", { target: "s" })),
    );
    expect(answers.map(({ pane }) => pane.pane_id)).toEqual([paneId, paneId, paneId]);
    expect(answers.filter(({ was_running }) => !was_running)).toHaveLength(1);
    await host.shows(paneId, /at rest/);
    expect(host.starts(paneId).map(({ args }) => args)).toEqual([
      "--model big",
      "--resume s1 --model big",
    ]);
    await host.becomes(paneId, { agent: "drawn", agent_status: "idle", resumable: true });
    expect(await left(host)).toEqual([]);
  });

  it("resumes by name in a new pane when the old one is busy or gone", async () => {
    const host = await runningHost(engine);
    const first = await startNamed(host, "review", "s1");
    await quit(host, first);
    await host.run(first, "hooked");
    await host.becomes(first, { agent: "hooked" });
    const second = (await host.call("history.resume", { target: "review" })).pane.pane_id;
    expect(second).not.toBe(first);
    expect(await host.pane(first)).toMatchObject({ agent: "hooked" });

    await host.call("workspace.close", { workspace_id: "w1" });
    await host.call("pane.close", { pane_id: second });
    const { pane } = await host.call("history.resume", { target: "review", focus: true });
    expect(pane).toMatchObject({ name: "review", agent: "drawn", focused: true });
  });

  it("refuses an unknown or ambiguous id, and a directory that is gone", async () => {
    const host = await runningHost(engine);
    const cwd = host.directory("shop");
    await host.call("pane.close", { pane_id: await startWithSession(host, "drawn", { cwd }) });
    await startNamed(host, "review", "s2");
    rmSync(cwd, { recursive: true });
    const resume = (target) => host.call("history.resume", { target });
    expect(await refusal(resume(""))).toBe("conversation_not_found");
    expect(await refusal(resume("s"))).toBe("conversation_ambiguous");
    await expect(resume("s1")).rejects.toThrow(`cannot resume drawn: its directory ${cwd} is gone`);
    expect((await host.call("pane.list")).panes).toHaveLength(1);
  });

  it("holds what a restore holds, and resumes it anyway without what widens", async () => {
    const host = await runningHost(engine);
    const paneId = await startWithSession(host, {
      argv: ["drawn", "--yolo", "--settings", "{}", "--model", "big"],
    });
    await host.becomes(paneId, { agent_status: "idle" });
    await expect(host.call("agent.restart", { target: paneId })).rejects.toThrow(
      /left running.*--settings/,
    );
    await host.becomes(paneId, { agent: "drawn" });

    await host.restart();
    expect((await host.call("server.info")).server.restored).toEqual({
      resumed: 0,
      interrupted: 0,
      held: 1,
    });
    expect(await left(host)).toMatchObject([
      { state: "held", reason: expect.stringContaining("--settings") },
    ]);
    expect((await host.call("history.resume", { target: "s1" })).hold).toMatchObject({
      differences: [expect.stringContaining("--settings")],
      without: ["--yolo"],
    });
    expect(host.starts(paneId)).toHaveLength(1);

    await host.shows(paneId, /ready>/);
    const { pane } = await host.call("history.resume", { target: "s1", anyway: true });
    expect(pane).toMatchObject({ pane_id: paneId, resumable: true });
    await expect.poll(() => host.starts(paneId)[1]?.args).toBe("--resume s1 --model big");
    expect(await left(host)).toEqual([]);
  });

  it("restarts an idle agent in its pane, and no other", async () => {
    const host = await runningHost(engine);
    const paneId = await startNamed(host, "review", "s1");
    const restart = (target) => host.call("agent.restart", { target });
    await host.run(paneId, "show thinking");
    await host.becomes(paneId, { agent_status: "working" });
    expect(await refusal(restart("review"))).toBe("agent_not_idle");
    expect(await refusal(restart(await host.shell()))).toBe("agent_not_running");
    expect(await refusal(restart((await host.agent("drawn")).paneId))).toBe("cannot_resume");

    await host.run(paneId, "show 'at rest'");
    await host.becomes(paneId, { agent_status: "done" });
    expect((await restart("review")).pane).toMatchObject({ pane_id: paneId, name: "review" });
    await expect
      .poll(() => host.starts(paneId).map(({ args }) => args))
      .toEqual(["", "--resume s1"]);
    await host.becomes(paneId, { agent: "drawn", agent_status: "idle", resumable: true });
    expect(await left(host)).toEqual([]);
    // Its turns end as before.
    await host.shows(paneId, /at rest/);
    await host.run(paneId, "show thinking");
    await host.becomes(paneId, { agent_status: "working" });
    await host.run(paneId, "show 'at rest'");
    await host.becomes(paneId, { agent_status: "done" });
  });

  it("does not bring back what was forgotten behind its back, until the user opens it again", async () => {
    const host = await runningHost(engine);
    const paneId = await startWithSession(host, "drawn");
    expect(forgetHistory("all", { paths: host.paths })).toBe(1);
    await host.restart();
    await host.shows(paneId, /at rest/);
    await host.session(paneId, "drawn", "s1");
    await quit(host, paneId);
    expect([...(await listed(host)), ...(await left(host))]).toEqual([]);

    await host.call("pane.close", { pane_id: paneId });
    await quit(host, await startWithSession(host, "drawn"));
    expect(await ids(listed(host))).toEqual(["s1"]);
    expect(await host.call("history.forget", { id: "s" })).toMatchObject({ count: 1 });
    expect([...(await listed(host)), ...(await left(host))]).toEqual([]);
  });

  it("stores nothing while it is off, and still resumes an agent that just left", async () => {
    const host = scratchHost(engine);
    host.configure("[history]\nenabled = false");
    await host.start();
    const paneId = await startWithSession(host, "drawn");
    await quit(host, paneId);
    await expect.poll(() => host.saved().workspaces[0].panes[0].session).toBeUndefined();
    expect(host.saved().exited).toBeUndefined();
    expect((await host.call("history.resume", { target: "s1" })).pane.pane_id).toBe(paneId);
    await host.server.stop();
    expect(readdirSync(host.paths.stateDir)).not.toContain("history");
  });

  it.each([
    ["a record", (folder) => writeFileSync(join(folder, readdirSync(folder)[0]), "{")],
    ["the folder", (folder) => [rmSync(folder, { recursive: true }), writeFileSync(folder, "x")]],
  ])("sets %s aside if it is damaged, and restores all the same", async (_, damage) => {
    const host = await runningHost(engine);
    const paneId = await startWithSession(host, "drawn");
    await host.server.stop();
    damage(folderOf(host));
    await host.start();
    await expect.poll(() => host.starts(paneId)).toHaveLength(2);
    expect(host.server.notices).toEqual([expect.stringMatching(/history is damaged.*corrupt-/)]);
    expect(await ids(listed(host))).toEqual(["s1"]);
  });
});

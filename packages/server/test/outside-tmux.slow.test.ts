import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { usersTmux, watchingHost } from "./outside-harness.js";
import { HAS_TMUX, refusal } from "./server-harness.js";

/** Shows a dialog, and notes the one key that answers it. */
const SHOW_DIALOG = String.raw`stty -icanon; show "$(printf 'rm x\nallow it?\n1. Yes\n2. No')"; echo $(head -c1) >key; stty icanon; show 'at rest'`;

async function agentInTmux(command = "drawn") {
  const host = watchingHost();
  const user = usersTmux(host);
  const pane = user.window(command);
  const pid = await host.started();
  await host.start();
  const { pane_id: id } = await host.sole({ place: "tmux", agent_status: "idle" });
  return { host, user, pane, pid, id };
}

describe.skipIf(!HAS_TMUX || process.platform !== "linux")("in the user's tmux", () => {
  it("finds an agent that was already running, and follows its screen", async () => {
    const { host, user, pane, id } = await agentInTmux();
    const ids = { pane_id: id, terminal_id: id, tab_id: id, workspace_id: id };
    expect(await host.agents()).toMatchObject([{ ...ids, agent: "drawn", cwd: host.home }]);
    expect((await host.call("pane.list")).panes).toEqual([]);
    expect((await host.call("pane.list", { outside: true })).panes).toMatchObject([ids]);
    expect((await host.call("workspace.list")).workspaces).toEqual([]);

    const events = await host.follow({ type: "pane.notification" }, { type: "pane.closed" });
    const match_event = {
      event: "pane_agent_status_changed",
      pane_id: id,
      agent_status: "working",
    };
    const waited = host.call("events.wait", { match_event });
    user.run(pane, "show thinking");
    await waited;
    expect(await host.text(id)).toMatch(/\nthinking$/);
    user.run(pane, "show 'at rest'");
    await host.becomes(id, { agent_status: "done" });
    user.run(pane, "exit");
    await expect
      .poll(() => events.map(({ event }) => event))
      .toEqual(["pane_notification", "pane_closed"]);
    expect(await host.agents()).toEqual([]);
  });

  it("asks and answers, and leaves that tmux as it was", async () => {
    const host = watchingHost();
    const user = usersTmux(host);
    const { tmux } = user;
    const pane = user.window("drawn");
    const beside = tmux("split-window", "-d", "-t", pane, "-P", "-F", "#{pane_id}", "cat >beside");
    tmux("set-buffer", "the user's own");
    tmux("set-environment", "SSH_AUTH_SOCK", "/run/mine");
    await user.attach();
    for (const hook of ["client-attached", "client-detached", "client-session-changed"])
      tmux("set-hook", "-g", hook, "set -g @fired yes");
    const snapshot = () =>
      [
        ...["-s", "-g", "-gw", "-w", "-p", "-q"].map((scope) => [
          "show-options",
          scope,
          "-t",
          beside,
        ]),
        ...["-g", "-gw", "-w"].map((scope) => ["show-hooks", scope]),
        ["list-keys"],
        ["show-environment"],
        ["show-environment", "-g"],
        ["list-clients", "-F", "#{client_name} #{client_flags} #{pane_id}"],
        ["list-buffers"],
        ["list-panes", "-a", "-F", "#{session_attached} #{pane_id} #{window_layout}"],
      ].map((command) => tmux(...command));
    await host.started();
    tmux("set-option", "-w", "-t", pane, "synchronize-panes", "on");
    const before = snapshot();

    await host.start();
    const { pane_id: target } = await host.sole({ agent_status: "idle" });
    const text = `show thinking; sleep 1; ${SHOW_DIALOG}`;
    const asked = await host.call("agent.ask", { target, text });
    expect(asked).toMatchObject({ outcome: "blocked", question: { options: [{}, {}] } });
    await host.call("agent.answer", { target, key: "2", question_id: asked.question.id });
    await host.becomes(target, { agent_status: "done" });
    expect(readFileSync(join(host.home, "key"), "utf8")).toBe("2\n");
    expect(readFileSync(join(host.home, "beside"), "utf8")).toBe("");
    expect(snapshot()).toEqual(before);
    await host.stop();
    expect(snapshot()).toEqual(before);
  });

  it("moves the user's client, and counts the pane in front of them as viewed", async () => {
    const { host, user, pane, id } = await agentInTmux();
    expect(await refusal(host.call("pane.focus", { pane_id: id }))).toBe("agent_out_of_reach");
    const { argv } = await host.call("pane.attach", { pane_id: id });
    expect(argv.slice(-2)).toEqual(["-t", pane]);
    await user.attach();
    const inFront = () => user.tmux("list-clients", "-F", "#{pane_id}");
    const turn = async (end) => {
      user.run(pane, "show thinking");
      await host.becomes(id, { agent_status: "working" });
      user.run(pane, "show 'at rest'");
      await host.becomes(id, { agent_status: end });
    };

    await turn("done");
    expect((await host.call("agent.focus_next")).agent).toMatchObject({ pane_id: id });
    expect(inFront()).toBe(pane);
    await host.becomes(id, { agent_status: "idle" });
    const notifications = await host.follow({ type: "pane.notification" });
    await turn("idle");
    expect(notifications).toEqual([]);

    user.tmux("select-window", "-t", ":0");
    await turn("done");
    user.tmux("select-window", "-t", pane);
    await host.becomes(id, { agent_status: "idle" });
  });

  it("never closes, splits or restarts it, and runs on when the watch ends", async () => {
    const { host, pid, id } = await agentInTmux();
    for (const [method, params] of [
      ["pane.close", { pane_id: id }],
      ["pane.split", { target_pane_id: id, direction: "right" }],
      ["pane.resize", { pane_id: id, cols: 10, rows: 10 }],
      ["agent.restart", { target: id }],
    ])
      expect(await refusal(host.call(method, params)), method).toBe("agent_out_of_reach");
    await host.reconfigure("");
    expect(await host.agents()).toEqual([]);
    expect(existsSync(join(host.paths.stateDir, "outside"))).toBe(false);
    expect((await host.call("watch.explain")).processes).toEqual([
      { pid, agent: "drawn", reason: expect.stringContaining("watch.outside is off") },
    ]);
    await host.reconfigure("[watch]\noutside = true");
    expect((await host.call("watch.explain", { pid })).processes).toMatchObject([{ pane_id: id }]);
  });

  it("types nothing in copy mode, nor into the shell of a suspended agent", async () => {
    const { host, user, pane, id } = await agentInTmux();
    const type = () => refusal(host.run(id, "touch typed"));
    user.tmux("copy-mode", "-t", pane);
    expect(await type()).toBe("agent_out_of_reach");
    user.tmux("send-keys", "-t", pane, "-X", "cancel");
    user.tmux("send-keys", "-t", pane, "C-z");
    await host.becomes(id, { agent_status: "unknown" });
    expect(await type()).toBe("agent_not_running");
    user.run(pane, "fg");
    await host.becomes(id, { agent_status: "idle" });
    expect(existsSync(join(host.home, "typed"))).toBe(false);
  });

  it("starts no tmux server on a socket that has gone", async () => {
    const { host, id } = await agentInTmux();
    const socket = join(host.home, "tmux.sock");
    rmSync(socket);
    const pressed = host.call("pane.send_keys", { pane_id: id, keys: ["esc"] });
    expect(await refusal(pressed)).toBe("agent_out_of_reach");
    expect(existsSync(socket)).toBe(false);
  });

  it("takes no other tmux server on the same socket for the agent's", async () => {
    const { host, user, pane, id } = await agentInTmux();
    await host.call("agent.mark", { target: id, unread: true });
    rmSync(join(host.home, "tmux.sock"));
    const other = usersTmux(host);
    expect(other.window("true")).toBe(pane);
    other.tmux("select-window", "-t", pane);
    await other.attach();
    for (const method of ["pane.focus", "pane.attach"])
      expect(await refusal(host.call(method, { pane_id: id })), method).toBe("agent_out_of_reach");

    // This has tmux make its socket anew.
    process.kill(user.pid, "SIGUSR1");
    await expect.poll(() => refusal(host.call("pane.attach", { pane_id: id }))).toBe("accepted");
    await host.sole({ agent_status: "idle", unread: true });
  });

  it("checks the pane after it has handed tmux the text, and leaves no buffer behind", async () => {
    const { host, user, pane, pid, id } = await agentInTmux();
    async function typeWhile(command) {
      user.tmux("set-hook", "-g", "after-load-buffer", command);
      const answer = await refusal(host.run(id, "touch typed"));
      await expect.poll(() => user.tmux("list-buffers")).toBe("");
      return answer;
    }
    expect(await typeWhile(`copy-mode -t ${pane}`)).toBe("agent_out_of_reach");
    user.tmux("send-keys", "-t", pane, "-X", "cancel");
    const quit = `kill ${pid}; while kill -0 ${pid} 2>/dev/null; do :; done`;
    expect(await typeWhile(`run-shell '${quit}'`)).toBe("agent_not_running");
    user.run(pane, "touch after");
    await expect.poll(() => existsSync(join(host.home, "after"))).toBe(true);
    expect(existsSync(join(host.home, "typed"))).toBe(false);
  });

  it("takes a wrapper that has become a shell for an agent that has left", async () => {
    const { host, user, pane, id } = await agentInTmux();
    await host.session(id, "drawn", "s1");
    user.run(pane, "exec sh");
    await expect.poll(() => user.tmux("capture-pane", "-p", "-t", pane)).toMatch(/ready>$/);
    expect(await refusal(host.run(id, "touch typed"))).toMatch(/agent_not_running|pane_not_found/);
    await expect.poll(host.agents).toEqual([]);
    const { conversations } = await host.call("history.left");
    expect(conversations).toMatchObject([{ id: "s1", state: "exited" }]);
  });

  it("loses only the rows of a tmux that hangs or exits", async () => {
    const { host, user, pane, id } = await agentInTmux();
    const other = usersTmux(host, "other.sock");
    const otherPane = other.window("hooked");
    await expect.poll(host.agents).toHaveLength(2);
    const otherId = (await host.agents())[1].pane_id;
    user.run(pane, "show thinking");
    await host.becomes(id, { agent_status: "working" });

    process.kill(user.pid, "SIGSTOP");
    other.run(otherPane, "show thinking");
    await host.becomes(otherId, { agent_status: "working" });
    await host.becomes(id, { agent_status: "unknown" });
    expect(await refusal(host.call("agent.ask", { target: id, text: "hi" }))).toBe(
      "agent_out_of_reach",
    );
    await host.call("server.reload_config");
    process.kill(user.pid, "SIGCONT");
    await host.becomes(id, { agent_status: "working" });
    await expect.poll(async () => (await host.call("server.info")).server.warnings).toEqual([]);

    user.tmux("kill-server");
    await host.sole({ pane_id: otherId, agent_status: "working" });
  });

  it("makes no row for headless and nested runs, its own panes, or another home", async () => {
    const { host, user, pane, id } = await agentInTmux();
    user.window("drawn -p");
    user.window(`HOME=${host.directory("other")} drawn`);
    user.run(pane, "hooked");
    await host.started(3);
    const { paneId } = await host.agent("drawn");
    const reasons = async () =>
      (await host.call("watch.explain")).processes.map((each) => each.reason);
    expect((await reasons()).sort()).toEqual([
      "it is a headless run",
      expect.stringContaining("started it"),
      undefined,
    ]);
    expect(await host.agents()).toMatchObject([
      { pane_id: paneId, place: "pane" },
      { pane_id: id, place: "tmux" },
    ]);
  });
});

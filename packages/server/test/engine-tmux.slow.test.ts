import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openEngine } from "../src/terminals/open-engine.js";
import { inspector, scratchDirectory, startEngine } from "./engine-harness.js";
import { attach, PREFIX, tmuxOf } from "./tmux-harness.js";
import { userRuns } from "./user-terminal.js";

const received = (file) => expect.poll(() => existsSync(file) && readFileSync(file, "utf8"));

describe("choosing an engine", () => {
  test.each([
    ["is missing", undefined, /tmux is not on PATH\. Install tmux 3\.3/],
    ["is too old", "echo tmux 3.2a", /is tmux 3\.2a\. Install/],
    ["does not run", "exit 1", /does not run/],
  ])("when tmux %s, auto is embedded and tmux is refused", async (_, script, message) => {
    const directory = scratchDirectory();
    if (script) writeFileSync(join(directory, "tmux"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    const options = { directory, env: { PATH: directory } };
    expect((await openEngine({ kind: "auto", ...options })).kind).toBe("embedded");
    await expect(openEngine({ kind: "tmux", ...options })).rejects.toThrow(message);
  });

  test("auto takes tmux, and ignores the user's tmux.conf", async () => {
    const home = scratchDirectory();
    writeFileSync(join(home, ".tmux.conf"), "set -g @from-user yes\n");
    expect((await startEngine("auto", { home })).engine.kind).toBe("tmux");
    expect(tmuxOf(home, "show", "-gqv", "@from-user")).toBe("");
  });

  test("a change to embedded ends the panes that tmux kept", async () => {
    const first = await startEngine("tmux");
    const pane = await first.spawn();
    await first.engine.stop("keep");
    await startEngine("embedded", { home: first.home });
    expect(await inspector.state(pane.pid)).toBe("gone");
  });

  test("works in a folder whose path is too long for a socket", async () => {
    const nagi = await startEngine("tmux", {
      directory: join(scratchDirectory(), "x".repeat(120)),
    });
    await nagi.spawn();
    const { argv } = await nagi.engine.attach("w1:p1");
    await (await attach(nagi)).shows("ready>");
    await nagi.engine.stop("end");
    rmSync(argv[argv.indexOf("-S") + 1], { force: true });
  });

  test("refuses an unknown prefix", async () => {
    await expect(startEngine("tmux", { prefix: "hyper+a" })).rejects.toThrow(
      /unknown key "hyper\+a"/,
    );
  });
});

test.each([
  ["are closed", ({ engine }, pane) => engine.close(pane.paneId)],
  ["die", (_, pane) => process.kill(pane.pid, "SIGKILL")],
])("tmux lives on when all workspaces %s at once", async (_, end) => {
  const nagi = await startEngine("tmux");
  const panes = [];
  for (const workspaceId of ["w1", "w2", "w3"]) panes.push(await nagi.printer("", { workspaceId }));
  await Promise.all(panes.map((pane) => end(nagi, pane)));
  await expect.poll(() => tmuxOf(nagi.home, "list-windows", "-a", "-F", "#I")).toBe("0");
  await nagi.shows(await nagi.spawn(), "ready>");
  expect(nagi.events.lost).toEqual([]);
});

test("a pane's end is noticed even when tmux does not announce it", async () => {
  const nagi = await startEngine("tmux");
  const pane = await nagi.spawn();
  await nagi.shows(pane, "ready>");
  tmuxOf(nagi.home, "set-hook", "-gu", "pane-died");
  await nagi.engine.terminal(pane.paneId).sendText("sleep 0.2; exit 3\r");
  await expect.poll(() => nagi.events.exited).toMatchObject([{ paneId: pane.paneId, status: 3 }]);
});

describe("keys", () => {
  test("panes and workspaces made by key get ids, variables and the directory", async () => {
    const nagi = await startEngine("tmux");
    const cwd = join(nagi.home, "it's #{a} é");
    mkdirSync(cwd);
    await nagi.shows(await nagi.spawn({ cwd }), "ready>");
    const user = await attach(nagi);

    // The command is typed before the new shell has started.
    user.type(`${PREFIX}|`);
    await user.shows("│");
    user.type('echo "<$NAGI_PANE_ID$TMUX>"\r');
    await user.shows("<w1:p2>");
    user.type(`${PREFIX}c`);
    await expect.poll(() => nagi.events.focused).toEqual(["w1:p2", "w3:p3"]);
    expect(nagi.events.created).toMatchObject([
      { paneId: "w1:p2", workspaceId: "w1", cwd },
      { paneId: "w3:p3", workspaceId: "w3", cwd },
    ]);
    await user.shows("ready>");
    user.type('echo "<$NAGI_PANE_ID $$>"\r');
    await user.shows(`<w3:p3 ${nagi.events.created[1].pid}>`);
    await expect.poll(() => nagi.events.output).toContain("w3:p3");
    expect(nagi.events.layoutChanged).toContain("w1");

    user.type(`${PREFIX}x`);
    await user.shows("Close this pane");
    user.type("y");
    await expect.poll(() => nagi.events.exited).toEqual([{ paneId: "w3:p3", reason: "closed" }]);
  });

  test("the user is let go after the last pane, and a new one can follow", async () => {
    const nagi = await startEngine("tmux");
    await nagi.spawn();
    const user = await attach(nagi);
    user.type("exit\r");
    await user.exited;
    await expect(nagi.engine.attach("w1:p1")).rejects.toMatchObject({ code: "pane_not_found" });
    await nagi.spawn({ workspaceId: "w2" });
    await (await attach(nagi)).shows("w2:p2");
    expect(nagi.events.lost).toEqual([]);
  });

  test("Shift+Enter, Ctrl-B, pastes and clicks reach the program, and true colour the user", async () => {
    const nagi = await startEngine("tmux");
    const pane = await nagi.recorder("\x1b[?2004h\x1b[?1000h\x1b[?1006h\x1b[38;2;1;2;3m");
    const user = await attach(nagi);
    await user.shows("recording");
    user.type("\x1b[13;2u\x02\x1b[200~pasted\x1b[201~\x1b[<0;5;5M");
    await received(pane.file).toBe("\x1b[13;2u\x02\x1b[200~pasted\x1b[201~\x1b[<0;5;4M");
    expect(user.text("ansi")).toContain("\x1b[38;2;1;2;3mrecording");
  });

  test("input and reads reach the program while the user scrolls", async () => {
    const nagi = await startEngine("tmux");
    const pane = await nagi.recorder("\x1b[?2004h");
    const user = await attach(nagi);
    user.type(`${PREFIX}[`);
    await user.shows("[0/");
    await nagi.engine.terminal(pane.paneId).type({ keys: ["q", "enter"] });
    await received(pane.file).toBe("q\r");
    expect((await nagi.engine.terminal(pane.paneId).screen()).text).toBe("recording");
    await nagi.engine.terminal(pane.paneId).type({ text: "a\nb" });
    await received(pane.file).toBe("q\r\x1b[200~a\nb\x1b[201~");
  });

  test("bindings run their commands as given, in a popup or unseen", async () => {
    const text = `it's #{pane_id} #[bold] $HOME %s;`;
    const bindings = [
      {
        key: "a",
        hint: "agents",
        popup: true,
        env: { NOTE: text },
        argv: ["sh", "-c", 'echo "$0|$NOTE"; read _', text],
      },
      { key: "tab", hint: "next", argv: ["sh", "-c", 'echo "said $0"; exit 1', text] },
    ];
    const nagi = await startEngine("tmux", { bindings, prefix: "ctrl+a" });
    const pane = await nagi.spawn();
    const user = await attach(nagi);
    await user.shows(/\^A +a agents +Tab next/);
    user.type("\x01\t");
    await user.shows(`said ${text}`);
    user.type("\x01a");
    await user.shows(`${text}|${text}`);
    await nagi.shows(pane, "ready>");
  });

  test("works inside the user's own tmux", async () => {
    const nagi = await startEngine("tmux");
    await nagi.spawn();
    const outer = ["-u", "-S", join(nagi.home, "outer.sock"), "-f", "/dev/null"];
    const user = userRuns(
      ["tmux", ...outer, "new", ...(await nagi.engine.attach("w1:p1")).argv],
      nagi.env,
    );
    await user.shows("detach");
    user.type(`${PREFIX}-`);
    await user.shows("w1:p2");
    user.type(`${PREFIX}d`);
    await user.exited;
  });
});

describe("what the user sees", () => {
  test("names, states and labels stay text", async () => {
    const nagi = await startEngine("tmux");
    const { paneId } = await nagi.spawn();
    const user = await attach(nagi, paneId, { columns: 160, rows: 20 });
    const label = "#(echo ran) #{pid} #[fg=red] %H, } ## 日本 \x1b[2J#";
    nagi.engine.decoratePane(paneId, { name: "a#[b]", status: "blocked", label });
    nagi.engine.decorateWorkspace("w1", { name: "-#(id)#[x],%H}", status: "done" });
    await user.shows("a#[b]  ▲ blocked  · #(echo ran) #{pid} #[fg=red] %H, } ## 日本  [2J# ");
    await user.shows("1 -#(id)#[x],%H} ✓ done");
    nagi.engine.decoratePane(paneId, { name: "a", status: "working", statusLabel: "testing" });
    await user.shows("a ● testing");
  });

  test("the last of a burst of states is the one that stays", async () => {
    const nagi = await startEngine("tmux");
    const { paneId } = await nagi.spawn();
    const user = await attach(nagi, paneId, { columns: 100, rows: 20 });
    for (let step = 1; step <= 200; step++) {
      nagi.engine.decoratePane(paneId, { name: `step ${step}`, status: "working" });
      nagi.engine.decorateWorkspace("w1", { name: `tab ${step}` });
      await new Promise(setImmediate);
    }
    await user.shows("step 200 ● working");
    await user.shows("1 tab 200");
  });

  test("a query for graphics is not taken for a title", async () => {
    const nagi = await startEngine("tmux");
    const pane = await nagi.recorder("\x1b_Gi=31,s=1,a=q;AAAA\x1b\\");
    expect((await nagi.engine.terminal(pane.paneId).screen()).title).toBe("");
  });

  test("the main keys fit 60 columns, and the rest are one key away", async () => {
    const bindings = ["agents", "settings", "next"].map((hint) => ({
      key: hint[0],
      hint,
      argv: ["true"],
    }));
    const nagi = await startEngine("tmux", { bindings });
    await nagi.spawn();
    const user = await attach(nagi, undefined, { columns: 60, rows: 15 });
    await user.shows(/\? keys\n \^Space +a agents +s settings +n next +.*d detach$/);
    user.type(`${PREFIX}?`);
    await user.shows(/a agents[\s\S]*zoom pane/);
  });

  test("a pane is viewed only while a focused terminal is on it", async () => {
    const nagi = await startEngine("tmux");
    const [first, second] = [await nagi.spawn(), await nagi.spawn({ workspaceId: "w2" })];
    await nagi.engine.focus(first.paneId);
    const viewed = () => expect.poll(() => nagi.events.viewed.at(-1));
    const user = await attach(nagi, second.paneId);
    await viewed().toEqual([second.paneId]);
    expect([nagi.events.viewed.length, nagi.events.focused]).toEqual([1, []]);
    user.type("\x1b[O");
    await viewed().toEqual([]);
    user.type("\x1b[I");
    await viewed().toEqual([second.paneId]);
    user.type(`${PREFIX}1`);
    await viewed().toEqual([first.paneId]);
    user.type(`${PREFIX}d`);
    await viewed().toEqual([]);
  });
});

describe("layouts", () => {
  const cells = (home) =>
    tmuxOf(
      home,
      "list-panes",
      "-t",
      "=nagi:",
      "-F",
      "#{@nagi-id} #{pane_left},#{pane_top} #{pane_width}x#{pane_height}",
    );

  test("each pane returns to its own cell", async () => {
    const first = await startEngine("tmux");
    const { paneId: targetPaneId } = await first.spawn();
    await first.spawn({ split: { targetPaneId, direction: "right", ratio: 0.7 } });
    await first.spawn({ split: { targetPaneId, direction: "down" } });
    expect(cells(first.home)).toMatch(/^w1:p1 0,1 83x\d+\nw1:p3 .*\nw1:p2 84,1 36x39$/);
    const layout = await first.engine.layout("w1");

    const second = await startEngine("tmux");
    await Promise.all([second.spawn(), second.spawn(), second.spawn()]);
    const untouched = cells(second.home);
    for (const bad of ["", "tiled", `0000${layout.slice(4, 20)}`, `${layout} w1:p4`]) {
      await second.engine.restoreLayout("w1", bad);
    }
    expect(cells(second.home)).toBe(untouched);
    await second.engine.restoreLayout("w1", layout);
    expect(cells(second.home)).toBe(cells(first.home));
  });

  test("says when there is no room to split", async () => {
    const { spawn } = await startEngine("tmux", { size: { columns: 2, rows: 10 } });
    const split = { targetPaneId: (await spawn()).paneId, direction: "right" };
    await expect(spawn({ split })).rejects.toMatchObject({ code: "pane_split_failed" });
  });
});

import { execFileSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { ENGINES, type Sandbox, sandbox } from "./harness.js";
import { becomes, INBOX, PREFIX, report, selected, user } from "./user.js";

function tmuxOf(box: Sandbox, ...command: string[]) {
  const options = { encoding: "utf8", env: box.env } as const;
  const socket = execFileSync("find", [box.home, "-name", "tmux.sock"], options).trim();
  return execFileSync("tmux", ["-S", socket, ...command], options).trim();
}

/** Four workspaces, with one terminal on the first and one on the second. */
async function twoTerminals() {
  const box = sandbox({ engine: "tmux" });
  await box.start();
  for (let count = 0; count < 4; count++) await box.openPane();
  const left = user(box, ["attach", "w1:p1"]);
  await left.sees("w1:p1");
  const right = user(box, ["attach", "w2:p1"]);
  await right.sees("w2:p1");
  let asked = 0;
  /** Where the typing of a terminal lands. */
  const typesIn = (who, paneId: string) =>
    who.press(`echo "<${++asked} $NAGI_PANE_ID>"\r`, `<${asked} ${paneId}>`);
  return { box, left, right, typesIn };
}

describe.runIf(ENGINES.includes("tmux"))("two terminals under tmux", () => {
  it("attaching and the workspace keys move only their own terminal", async () => {
    const { box, left, right, typesIn } = await twoTerminals();
    await typesIn(left, "w1:p1");
    left.type(`${PREFIX}3`);
    await typesIn(left, "w3:p1");
    await typesIn(right, "w2:p1");
    await becomes(box, "w3:p1", { focused: true });

    await right.press(`${PREFIX}c`, "w5:p1");
    await typesIn(left, "w3:p1");
    // The workspaces after it get new numbers.
    await box.run("workspace close w1");
    await typesIn(left, "w3:p1");
    await typesIn(right, "w5:p1");
  });

  it("the dashboard, the next key and a command in a pane move the terminal that asked", async () => {
    const { box, left, right, typesIn } = await twoTerminals();
    await left.press(`${PREFIX}a`, selected("w1:p1"));
    await typesIn(right, "w2:p1");
    await left.press("3", selected("w3:p1"));
    await left.press("\r", /w3:p1[\s\S]*d detach/);
    await typesIn(right, "w2:p1");

    await left.press(`${PREFIX}n`, "No agent needs attention.");
    expect(right.text()).not.toMatch("No agent");
    await report(box, "w4:p1", "blocked");
    left.type(`${PREFIX}n`);
    await typesIn(right, "w2:p1");
    await left.sees("w4:p1");

    await left.press("until [ -e go ]; do sleep 0.05; done; nagi workspace focus 1\r", "until");
    await typesIn(right, "w2:p1");
    box.write("go", "");
    await left.sees("w1:p1");
    await typesIn(right, "w2:p1");
  });

  it("the socket moves the terminal used last, and each terminal views its own pane", async () => {
    const { box, left, right, typesIn } = await twoTerminals();
    for (const pane of ["w1:p1", "w2:p1", "w3:p1"]) {
      await report(box, pane, "working");
      await report(box, pane, "idle");
    }
    await becomes(box, "w3:p1", { agent_status: "done" });
    for (const pane of ["w1:p1", "w2:p1"]) await becomes(box, pane, { agent_status: "idle" });

    await left.press(`${PREFIX}4`, "w4:p1");
    await becomes(box, "w4:p1", { focused: true });
    await box.client.request("pane.focus", { pane_id: "w3:p1" });
    await typesIn(left, "w3:p1");
    await typesIn(right, "w2:p1");

    const origin = { view: "nagi-view-0" };
    await box.client.request("pane.focus", { pane_id: "w1:p1", origin });
    await typesIn(left, "w3:p1");
    await typesIn(right, "w2:p1");
  });

  it("a terminal that detaches or dies leaves nothing behind, and the other stays", async () => {
    const { box, left, right, typesIn } = await twoTerminals();
    const sessions = () => tmuxOf(box, "list-sessions", "-F", "#S").split("\n");
    await left.press(`${PREFIX}d`, /Detached[\s\S]*\[exit 0, sane\]/);
    await typesIn(right, "w2:p1");
    await right.press(`${PREFIX}a`, INBOX);
    right.signal("SIGTERM");
    await expect.poll(sessions).toEqual(["nagi", "nagi-control"]);
    expect((await box.client.request("pane.list", {})).panes).toHaveLength(4);
  });

  it("views outlive a restart, and so does an open dashboard", async () => {
    const { box, left, right, typesIn } = await twoTerminals();
    await left.press(`${PREFIX}a`, INBOX);
    expect((await box.run("server restart")).code).toBe(0);
    await left.sees(/(shell[\s\S]*){4}/);
    await left.press("4\r", /w4:p1[\s\S]*d detach/);
    await typesIn(right, "w2:p1");
  });
});

describe.runIf(ENGINES.includes("tmux"))("one terminal under tmux", () => {
  it("the dashboard grows with it, and keeps what was typed", async () => {
    const box = sandbox({ engine: "tmux" });
    await box.start();
    const me = user(box, ["attach", await box.openPane()], { cols: 60, rows: 15 });
    await me.sees("d detach");
    await me.press(`${PREFIX}a`, INBOX);
    await me.press("rhalf", "half");
    me.resize(130, 40);
    await expect.poll(() => me.lines()[39]).toMatch("Enter save");
    await me.sees(/shell +~[\s\S]*half/);
  });

  it("closing the last pane in the dashboard says so", async () => {
    const box = sandbox({ engine: "tmux" });
    await box.start();
    const me = user(box, ["attach", await box.openPane()]);
    await me.sees("d detach");
    await me.press(`${PREFIX}a`, INBOX);
    await me.press("xy", /The last pane has closed[\s\S]*\[exit 0, sane\]/);
  });

  it("the totals stay in sight, however many workspaces there are", async () => {
    const box = sandbox({ engine: "tmux" });
    await box.start();
    const panes = [];
    while (panes.length < 16) panes.push(await box.openPane());
    await report(box, panes[15], "blocked");
    for (const pane of panes.slice(12, 15)) await report(box, pane, "working");
    await report(box, panes[14], "idle");
    const me = user(box, ["attach", panes[0]], { cols: 60, rows: 15 });
    await me.sees(/ 1 nagi-.*▲ 1 blocked ✓ 1 ● 2 \? keys/);
    me.resize(120, 30);
    await box.client.request("pane.close", { pane_id: panes[15] });
    await me.sees(/› ✓ 1 done {2}● 2 working {2}\? keys/);
  });

  it("a workspace that is restored beside adopted ones has one number everywhere", async () => {
    const box = sandbox({ engine: "tmux" });
    const pid = await box.start();
    for (const label of ["shop", "blog"]) await box.result(`workspace create --label ${label}`);
    process.kill(pid, "SIGKILL");
    tmuxOf(box, "kill-window", "-t", "=nagi:1");
    await box.start();
    const me = user(box, ["attach", "w2:p1"]);
    await me.sees(/2 blog.*1 shop/);
    await me.press(`${PREFIX}1`, "w1:p1");
    await box.run("workspace close 1");
    await me.sees(/nagi +1 blog +\?/);
  });
});

describe.runIf(ENGINES.includes("tmux")).each(ENGINES)("in the user's tmux, on %s", (engine) => {
  it("a shared prefix is named until Nagi has another", async () => {
    const box = sandbox({ engine });
    await box.start();
    const pane = await box.openPane();
    const config = box.write("outer.conf", "set -g prefix C-Space\n");
    const outer = (...command: string[]) =>
      execFileSync("tmux", ["-u", "-S", `${box.home}/outer-tmux`, "-f", config, ...command], {
        encoding: "utf8",
        env: box.env,
      });
    const screen = () => expect.poll(() => outer("capture-pane", "-p"));
    outer("new-session", "-d", "-x", "60", "nagi", "attach", pane);
    await screen().toMatch("^Space is your tmux's prefix too. Change it: nagi settings");
    outer("new-window", "nagi", "dashboard");
    await screen().toMatch(/find[\s\S]*\^Space is your tmux's prefix too/);
    outer("kill-window");

    box.write(".config/nagi/config.toml", `[server]\nengine = "${engine}"\n[ui]\nprefix = "f2"\n`);
    await box.client.request("server.reload_config", {});
    if (engine === "embedded") outer("new-window", "nagi", "attach", pane);
    await screen().toMatch(/F2 +a dashboard/);
  });
});

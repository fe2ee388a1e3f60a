import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { ENGINES, sandbox } from "./harness.js";
import { becomes, INBOX, KEYS, PREFIX, report, selected, skipOffer, user } from "./user.js";

/** Runs the installed hook, and draws a prompt box, or a dialog after the line `ask`. */
const CLAUDE = String.raw`
echo '{"hook_event_name":"SessionStart","session_id":"talk-1"}' | sh ~/.claude/hooks/nagi-agent-state.sh session
stty -echo
prompt() { printf '\033[H\033[J%s\n────\n❯ \n────\n  ? for shortcuts\n' "$1"; }
prompt "started with [$*]"
while read -r line; do
  if [ "$line" = ask ]; then printf '\033[H\033[J Do you want to proceed?\n ❯ 1. Yes\n esc to cancel\n'
  else prompt "answered $line"; fi
done`;

describe.each(ENGINES)("on the %s engine", (engine) => {
  it("install from settings, start an agent, see it blocked, jump, detach, restart, see it resumed", async () => {
    const box = sandbox({ engine });
    box.program("claude", CLAUDE);
    const settings = box.write(".claude/settings.json", '{ "model": "mine" }\n');
    const me = user(box);

    await me.sees(/Welcome[\s\S]*Claude Code +○ not installed/);
    if (engine === "tmux") {
      await me.press("n", "a dashboard  s settings  n next");
      await me.sees("Type claude to start an agent. To see them all, press ctrl+space, then a.");
      me.type(`${PREFIX}a`);
    } else {
      await me.press("n", /No agents yet[\s\S]*c +Start an agent or a shell/);
      await me.press("c", "Start an agent\n");
      await me.press(`${KEYS.down.repeat(30)}\r`, "a dashboard");
      me.type(`${PREFIX}a`);
    }
    await me.sees(/▌ .* shell/);

    await me.press("s", /▌ Claude Code +yes +screen +○ not installed +recommended/);
    await me.press("\r", /edit +~\/.claude\/settings.json[\s\S]*\+ .*"SessionStart"/);
    expect(readFileSync(settings, "utf8")).toBe('{ "model": "mine" }\n');
    expect(existsSync(join(box.home, ".claude/hooks"))).toBe(false);
    await me.press("\r", /Claude Code +yes +screen +v6 +✓ current/);
    expect(readFileSync(settings, "utf8")).toContain("nagi-agent-state.sh");

    await me.press("qc", /▌ Claude Code +claude/);
    await me.press("\r", "started with []");
    await becomes(box, "w2:p1", { agent_status: "idle", resumable: true });

    await me.press(`${PREFIX}a`, /▌ ○ .* claude +~ +\d+s\n/);
    await me.press("1", selected("w1:p1"));
    await box.type("w2:p1", "ask");
    await me.sees(/▲ 1 needs you[\s\S]*▲ .* claude/);
    await expect.poll(() => me.heard.bells).toBe(1);
    await me.press("n", /▌ ▲ [\s\S]*Do you want to proceed\?/);
    await me.press("\r", "d detach");
    await me.press("yes\r", "answered yes");
    await me.sees(/claude +○ idle/);
    expect(me.heard).toEqual({
      bells: 1,
      notifications: [expect.stringMatching(/^Nagi: claude needs you/)],
    });

    await me.press(`${PREFIX}d`, /Detached[\s\S]*\[exit 0, sane\]/);
    expect((await box.run("server stop")).code).toBe(0);
    await user(box).sees("started with [--resume talk-1]");
  });

  it("the next key goes to who needs you, and viewing turns done into idle", async () => {
    const box = sandbox({ engine });
    await box.start();
    const [here, there] = [await box.openPane(), await box.openPane()];
    await box.type(there, "echo over''there");
    const me = user(box, ["attach", here]);
    await me.sees("d detach");
    await me.press(`${PREFIX}n`, "No agent needs attention.");

    await report(box, there, "working");
    await report(box, there, "idle");
    await me.sees(/✓ (1 )?done/);
    await me.press(`${PREFIX}n`, "overthere");
    await becomes(box, there, { agent_status: "idle", focused: true });
  });

  it("the last-pane key goes back and forth, within and between workspaces", async () => {
    const box = sandbox({ engine });
    await box.start();
    const [first] = [await box.openPane(), await box.openPane()];
    await box.result("pane split w2:p1");
    const me = user(box, ["attach", first]);
    await me.sees("d detach");
    await me.press(`${PREFIX}l`, "There is no last pane.");
    let count = 0;
    const goes = async (key: string, paneId: string) => {
      me.type(`${PREFIX}${key}`);
      await becomes(box, paneId, { focused: true });
      await me.press(`echo "<${++count} $NAGI_PANE_ID>"\r`, `<${count} ${paneId}>`);
    };
    await goes("2", "w2:p1");
    await goes("l", "w1:p1");
    await goes("l", "w2:p1");
    await goes("o", "w2:p2");
    await goes("l", "w2:p1");
  });

  it("a pane behind the dashboard or in an unfocused terminal is not being viewed", async () => {
    const box = sandbox({ engine });
    await box.start();
    const pane = await box.openPane();
    const me = user(box, ["attach", pane]);
    await me.sees("d detach");
    await me.press(`${PREFIX}a`, INBOX);
    await report(box, pane, "working");
    await report(box, pane, "idle");
    await me.sees("✓ 1 done");
    await me.press("\r", /bot +○ idle[\s\S]*d detach/);

    me.type("\x1b[O");
    await expect
      .poll(async () => {
        await report(box, pane, "working");
        await report(box, pane, "blocked");
        return me.heard.notifications.at(-1);
      })
      .toMatch("bot needs you");
    expect(await box.text(pane)).not.toContain("[O");
  });

  it("nagi run follows resizes, and a signal gives back a sane terminal", async () => {
    const box = sandbox({ engine });
    box.write("it's #(here)/x", "");
    const program = String.raw`printf '\033[?1049h\033[?1000h\033[?25l'; pwd; while read -r _; do stty size; done`;
    const me = user(box, ["run", "--cwd", "it's #(here)", "--", "sh", "-c", program]);
    const taken = engine === "tmux" ? 3 : 1;
    await me.sees(/it's #\(here\)\n[\s\S]*d detach/);
    // tmux passes a resize on up to 250 ms late, so one answer may give the old size.
    const askedSize = () => {
      me.type("\r");
      return me.text();
    };
    await expect.poll(askedSize, { interval: 100 }).toMatch(`${30 - taken} 100`);
    await expect.poll(() => me.terminal.modes.mouseTrackingMode).not.toBe("none");

    me.resize(60, 15);
    await expect
      .poll(askedSize, { interval: 100 })
      .toMatch(new RegExp(`${15 - taken} 60[\\s\\S]*a dashboard.*d detach$`));

    me.signal("SIGTERM");
    await me.sees("[exit 143, sane]");
    expect(me.terminal.buffer.active.type).toBe("normal");
    expect(me.terminal.modes).toMatchObject({ mouseTrackingMode: "none", sendFocusMode: false });
    expect((await box.client.request("pane.list", {})).panes).toHaveLength(1);
  });

  it("a lost server shows as such, and the pane comes back with it", async () => {
    const box = sandbox({ engine });
    const pid = await box.start();
    const pane = await box.openPane();
    await report(box, pane, "working");
    const me = user(box, ["attach", pane]);
    await me.sees("● working");

    process.kill(pid, "SIGKILL");
    await expect.poll(me.text).toMatch(/server lost/i);
    await expect.poll(me.text).not.toMatch("working");
    await box.start();
    await expect.poll(me.text).not.toMatch(/server lost/i);
    await me.sees("d detach");
    await me.press("echo back''again\r", "backagain");

    await box.run("server stop");
    await me.sees("The Nagi server is not answering");
    await me.press("\r", "d detach");
  });

  it("a new prefix applies at once, and nagi attach ends with its pane", async () => {
    const box = sandbox({ engine });
    await box.start();
    const me = user(box, ["attach", await box.openPane()]);
    await me.sees("^Space");
    await me.press(`${PREFIX}s`, "STATE FROM");
    await me.press("\t\tj", /▌ Prefix key +ctrl\+space/);
    await me.press(`\r${KEYS.clear}ctrl+a\r`, "Saved.");
    await me.press("q", /\^A +a dashboard/);
    await me.press("\x01n", "No agent needs attention.");
    await me.press("exit\r", /has closed[\s\S]*\[exit 0, sane\]/);
  });

  it("nagi inside a pane does not show the screen within itself", async () => {
    const box = skipOffer(sandbox({ engine }));
    await box.start();
    const pane = await box.openPane();
    await box.type(pane, `nagi attach ${pane}; echo "status $?"`);
    await expect.poll(() => box.text(pane)).toMatch("status 0");
    if (engine === "embedded") expect(await box.text(pane)).toMatch("press ^Space, then a");
  });
});

it.runIf(ENGINES.includes("tmux"))("panes split by key come back in their places", async () => {
  const box = skipOffer(sandbox({ engine: "tmux" }));
  const me = user(box);
  await me.sees("w1:p1");
  await me.press(`${PREFIX}-`, "w1:p2");
  await me.press(`${PREFIX}|`, "w1:p3");
  // A restore has the first workspace running for a while before it starts the last.
  for (let count = 0; count < 4; count++) await box.openPane();
  const places = /^.*w1:p1[^:]*\n.*w1:p2.*w1:p3/;
  await me.sees(places);
  await expect.poll(() => readFileSync(box.paths.sessionFile, "utf8")).toMatch("w1:p1 w1:p2 w1:p3");

  await box.run("server stop");
  await me.sees("not answering");
  await me.press("\r", "d detach");
  await me.sees(places);
});

import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { ENGINES, type Sandbox, sandbox } from "./harness.js";
import { withRepo } from "./repos.js";
import { becomes, INBOX, KEYS, PREFIX, skipOffer, user } from "./user.js";

const ESC = "\x1b";

/** Shows its arguments and each prompt. It works on any prompt but `quit`, which ends it. */
const CLAUDE = String.raw`
[ "$1" != --version ] || exec echo 2.1.358
stty -echo
prompt() { printf '\033[H\033[J%s\n────\n❯ \n────\n  %s\n' "$1" "$2"; }
prompt "started with [$*]" "? for shortcuts"
while read -r line && [ "$line" != quit ]; do prompt "got $line" "esc to interrupt"; done`;

async function home(engine?) {
  const box = skipOffer(sandbox({ engine }));
  box.program("claude", CLAUDE);
  box.program("jail", '"$@"; exit');
  expect((await box.run("integration install claude --create-dir")).code).toBe(0);
  return box;
}

async function talk(box: Sandbox, name: string, command = "claude --model opus") {
  const { pane_id } = (await box.result(`agent start ${name} -- ${command}`)).agent;
  await becomes(box, pane_id, { agent: "claude", agent_status: "idle" });
  const sender = { pane_id, source: "nagi:claude", agent: "claude" };
  await box.client.request("pane.report_agent_session", {
    ...sender,
    agent_session_id: `id-${name}`,
  });
  return pane_id;
}

describe.each(ENGINES)("on the %s engine", (engine) => {
  it("an agent that left is a row until Enter resumes it or x dismisses it", async () => {
    const box = await home(engine);
    const panes = [await talk(box, "one"), await talk(box, "two")];
    const me = user(box, ["dashboard"]);
    await me.sees(INBOX);
    for (const pane of panes) await box.type(pane, "quit");
    await me.sees(/EXITED(\n.* claude .*Exited. Enter resumes){2}/);

    await me.press("/two\r", /▌ · two[\s\S]*id-two · claude --model opus/);
    await me.press("x", "Dismissed two.");
    await expect.poll(me.text).not.toMatch("Exited.");
    await me.press(ESC, "· one");
    await me.press("/one\r\r", /started with \[--resume id-one --model opus\][\s\S]*d detach/);
    await me.press(`${PREFIX}a`, "○ one");
    expect(me.text()).not.toMatch("Exited.");

    await me.press("h", /History +2[\s\S]*running +claude +one/);
    await me.press("two\r", /started with \[--resume id-two --model opus\][\s\S]*d detach/);
  });

  it("a start says what it restored, C continues, and a held agent resumes anyway", async () => {
    const box = await home(engine);
    const busy = await talk(box, "busy");
    await talk(box, "caged", "jail claude --dangerously-skip-permissions");
    await box.type(busy, "work");
    await becomes(box, busy, { agent_status: "working" });
    await box.run("server stop");

    const me = user(box);
    await me.sees(/⊘ 1 held[\s\S]*Agents: 1 resumed, 1 interrupted, 1 held\./);
    await me.sees(/■ busy .*Interrupted. C continues/);
    await me.press("/busy\rC", "got You were interrupted. Continue");
    await me.press(ESC, /⊘ caged .*Held. Enter shows why/);
    await me.press(
      "/caged\r\r",
      /behind jail[\s\S]*anyway, without --dangerously-skip-permissions\?/,
    );
    await me.press(ESC, "Held. Enter shows why");
    await me.press("\r", "y resume anyway");
    await me.press("y", /started with \[--resume id-caged\][\s\S]*d detach/);
  });

  it("nagi resume picks from the history, also in the conversation's own pane", async () => {
    const box = await home(engine);
    const empty = user(box, ["resume"]);
    await empty.sees("The history is empty.");
    await empty.press(ESC, "[exit 0, sane]");

    const pane = await talk(box, "one");
    await talk(box, "two");
    await box.type(pane, "quit");
    await expect.poll(async () => (await box.pane(pane)).agent).toBeUndefined();
    const me = user(box, ["attach", pane], { cols: 60, rows: 15 });
    await me.sees("d detach");
    await me.press("nagi resume\r", /History +2/);
    await me.press("zzz", "No conversation fits.");
    await me.press(`${KEYS.clear}ONE`, /1 of 2[\s\S]*▌ \d+s ago +claude +one/);
    await me.press("\r", "started with [--resume id-one --model opus]");
    await becomes(box, pane, { agent: "claude" });
    await expect
      .poll(() => me.terminal.buffer.active.type)
      .toBe(engine === "tmux" ? "alternate" : "normal");
  });
});

describe("the start dialog", () => {
  async function opened(setup: string) {
    const made = withRepo({ config: `[worktrees]\nsetup = '${setup}'\n` });
    const { box, repo } = made;
    box.program("claude", CLAUDE);
    await box.result("agent start first -- claude", { cwd: repo });
    await becomes(box, "w1:p1", { agent: "claude" });
    const me = user(box, ["dashboard"]);
    await me.sees(INBOX);
    await me.press("c", "~/src/shop is also the checkout of first (w1:p1).");
    return { ...made, me };
  }

  it("warns of a shared checkout, and starts in a worktree instead", async () => {
    const { box, src, me } = await opened("touch ready");
    await me.press("\x07--force", "Worktree   --force");
    expect(me.text()).not.toMatch("also the checkout");
    await me.press("\r", '"--force" cannot name a branch.');
    await me.press(ESC, "Worktree   --force");
    await me.press(`${KEYS.clear}fix\r`, /started with \[\][\s\S]*d detach/);
    await becomes(box, "w2:p1", { cwd: join(src, "shop-fix"), branch: "fix" });
    expect(existsSync(join(src, "shop-fix/ready"))).toBe(true);

    await me.press(`${PREFIX}a`, INBOX);
    await me.press("c", "Start an agent");
    await me.press(
      "\x07fix\r",
      /shop-fix is also the checkout of claude \(w2:p1\)[\s\S]*Enter open/,
    );
  });

  it.each([
    [ESC, "Cancelled. Nothing was started."],
    ["\x03", "[exit 0, sane]"],
  ])("shows the set-up, and %j leaves nothing of it", async (key, then) => {
    const { me, traces } = await opened("echo installing; sleep 60");
    const before = traces();
    await me.press("\x07fix\r", "installing");
    await me.press(key, then);
    expect(traces()).toEqual(before);
  });
});

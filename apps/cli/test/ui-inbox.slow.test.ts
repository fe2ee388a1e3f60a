import { describe, expect, it } from "vitest";
import { ENGINES, type Engine, sandbox } from "./harness.js";
import { startStandIn } from "./stand-in.js";
import { becomes, INBOX, KEYS, report, selected, user } from "./user.js";

const ESC = "\x1b";
const click = (row: number) => `${ESC}[<0;9;${row + 1}M${ESC}[<0;9;${row + 1}m`;
const wheelDown = (row: number) => `${ESC}[<65;9;${row + 1}M`;

/** Agents by name, each of which has been given its prompt and has got as far as it will. */
async function agents(prompts: Record<string, string>, engine?: Engine) {
  const box = sandbox({ engine });
  const lines = Array.from({ length: 100 }, (_, at) => `line ${at + 1}`);
  const hostile = String.raw`\u001b]2;taken\u0007\u001b[2J#(touch ran) #[fg=red]`;
  box.write("answer", [hostile, ...lines].join("\\n"));
  for (const [name, text] of Object.entries(prompts)) {
    const pane = await startStandIn(box, name);
    const ends = /^(tool|huge)/.test(text) ? "blocked" : text === "hang" ? "working" : "done";
    // Only a turn that was seen at work becomes done.
    const held = text !== "" && ends === "done";
    if (held) box.write(`hold-talk-${name}`, "");
    if (text) await box.client.request("agent.ask", { target: pane, text, wait: false });
    if (held) {
      await becomes(box, pane, { agent_status: "working" });
      await box.client.request("pane.send_keys", { pane_id: pane, keys: ["enter"] });
    }
    await becomes(box, pane, { agent_status: text ? ends : "idle" });
  }
  return box;
}

describe.each(ENGINES)("on the %s engine", (engine) => {
  it("opens on the longest wait, answers, moves on, and prompts", async () => {
    const box = await agents(
      { calm: "", busy: "hang", one: "tool", two: "tool", bad: "fail" },
      engine,
    );
    const me = user(box, ["dashboard"]);
    await me.sees("▲ 2 need you   ✕ 1 failed   ● 1 working   ○ 1 idle");
    await me.sees(
      /YOU\n▌ ▲ one .*touch.*\n.*▲ two.*\n.*✕ bad .*429 rate limit\n WORKING\n.*busy.*› hang\n IDLE/,
    );
    await me.sees(/You: tool[\s\S]*touch [\s\S]*1 Yes[\s\S]*4 No/);

    await me.press("i", "1-4 choose");
    await me.insist("2", "Answered one: Yes, and");
    await me.sees(/▌ ▲ two/);
    await becomes(box, "w3:p1", { summary: "picked 2" });
    expect(await box.pane("w4:p1")).toMatchObject({ agent_status: "blocked" });

    await me.press("i", "d decline");
    await me.insist("d", "Declined for two.");
    await becomes(box, "w4:p1", { summary: "picked -" });

    await me.press("/calm\rpsay #(it)", "To calm › say #(it)");
    box.write("hold-talk-calm", "");
    await me.insist("\r", /Sen(ding|t) to calm/);
    await becomes(box, "w1:p1", { agent_status: "working" });
    await box.client.request("pane.send_keys", { pane_id: "w1:p1", keys: ["enter"] });
    await me.sees(/You: say #\(it\)\n secret-answer to say #\(it\)/);
  });
});

it("a question that is cut short can only be declined", async () => {
  const box = await agents({ big: "huge" });
  const me = user(box, ["dashboard"], { rows: 50 });
  await me.sees("The agent shows only part of this.");
  await me.press("i", "d decline");
  expect(me.text()).not.toMatch("choose");
  await me.press("1", /(only part of this[\s\S]*){2}/);
  await me.insist("d", "picked -");
  await becomes(box, "w1:p1", { summary: "picked -" });
});

it("a question that does not fit is approved only once it has been read", async () => {
  const box = await agents({ one: "tool" });
  const me = user(box, ["dashboard"], { cols: 60, rows: 12 });
  await me.sees("↓ more");
  await me.press("i1", "Read it to its end first");
  await me.insist(" ", /4 No/);
  await me.insist("1", "picked 1");
});

it("a long answer scrolls by key and wheel, stays text, and is unread until marked", async () => {
  const box = await agents({ poet: "long" });
  const me = user(box, ["dashboard"]);
  const titles = [];
  me.terminal.onTitleChange((title) => titles.push(title));
  await me.sees(/#\(touch ran\) #\[fg=red\]\n line 1\n[\s\S]*↓ more/);
  await me.press(wheelDown(20), /You: long\n line 3\n/);
  await me.insist(" ", "line 100");
  expect(titles).toEqual([]);

  expect(await box.pane("w1:p1")).toMatchObject({ unread: true });
  await me.press("u", "○ 1 idle");
  await me.press("u", "✓ 1 done");
  expect(await box.pane("w1:p1")).toMatchObject({ unread: true, agent_status: "idle" });
  expect((await box.result("agent next")).agent.pane_id).toBe("w1:p1");
});

it("a prompt waits for a working agent, and one that cannot be sent is kept", async () => {
  const box = await agents({ busy: "hang" });
  const me = user(box, ["dashboard"]);
  await me.sees(INBOX);
  await me.press("pnext task\r", "prompt waiting");
  await me.press("q", "Waiting to send to busy…");
  await me.press(ESC, "? keys");
  await box.client.request("pane.send_keys", { pane_id: "w1:p1", keys: ["enter"] });
  await me.sees("secret-answer to next task");

  await me.press("p!rm it\r", /Not sent to busy: .* as a command[\s\S]*Your text is kept/);
  await me.press("p", "To busy › !rm it");
  await me.press("\x03", /Not sent to busy:\n!rm it\n+\[exit 0, sane\]/);
});

it("filters, and follows the mouse", async () => {
  const box = sandbox();
  for (const label of ["shop", "blog", "docs"])
    await box.result(`workspace create --label ${label}`);
  await report(box, "w3:p1", "blocked", { message: "Which theme?" });
  const me = user(box, ["dashboard"]);
  await me.sees(selected("w3:p1"));
  await me.press("/BLO sh", /▌ +blog/);
  expect(me.text()).not.toMatch("docs");
  await me.press(`${KEYS.clear}nothing\r`, 'Nothing matches "nothing"');
  await me.press(ESC, "Which theme?");

  const rowOf = (text: string) => me.lines().findIndex((line) => line.includes(text));
  await me.press(click(rowOf("shop")), selected("w1:p1"));
  await me.press(wheelDown(rowOf("shop")), selected("w2:p1"));
  await me.press(click(rowOf("docs")).repeat(2), /docs › bot[\s\S]*d detach/);
  expect(me.terminal.modes.mouseTrackingMode).toBe("none");
});

it.runIf(ENGINES.includes("tmux"))("borders say what failed, and the totals count it", async () => {
  const box = await agents({ bad: "fail", poet: "long" }, "tmux");
  const me = user(box, ["attach", await box.openPane()], { cols: 160 });
  await me.sees(/bad ✕ failed .*✕ 1 failed {2}✓ 1 done/);
  await box.client.request("pane.focus", { pane_id: "w1:p1" });
  await me.sees("── bad ✕ failed · 429 rate limit ─");
  await expect.poll(me.text).not.toMatch("1 failed");
});

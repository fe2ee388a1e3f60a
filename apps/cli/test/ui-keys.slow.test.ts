import { describe, expect, it } from "vitest";
import { ENGINES, sandbox } from "./harness.js";
import { becomes, INBOX, PREFIX, report, user } from "./user.js";

const ESC = "\x1b";

describe("under the embedded engine", () => {
  it("Esc in the dashboard returns to the pane it was opened from, and q leaves", async () => {
    const box = sandbox();
    await box.start();
    const [first] = [await box.openPane(), await box.openPane()];
    const me = user(box, ["attach", first]);
    await me.sees("d detach");
    await me.press(`${PREFIX}aj`, / w2:p1 ─\n[\s\S]*Esc back/);
    await me.press("s", "STATE FROM");
    await me.press(ESC, INBOX);
    await me.press(ESC, "d detach");
    await me.press('echo "<$NAGI_PANE_ID>"\r', "<w1:p1>");

    await me.press(`${PREFIX}axy`, /Closed nagi-\w+\./);
    await expect.poll(me.text).not.toMatch("Esc back");
    await me.press(ESC, "Pane w1:p1 has closed. Press q to leave.");
    await me.press("q", "[exit 0, sane]");
  });

  it("the workspace keys work, and what is typed behind one follows it", async () => {
    const box = sandbox();
    await box.start();
    const me = user(box, ["attach", await box.openPane()]);
    await me.sees("d detach");
    await box.result("pane split w1:p1");
    const steps = { c: "w2:p1", 1: "w1:p1", o: "w1:p2", ">": "w2:p1", "<": "w1:p2" };
    for (const key of "c1o><") {
      await me.press(`${PREFIX}${key}echo "${key} $NAGI_PANE_ID"\r`, `${key} ${steps[key]}`);
    }
    await me.press(`${PREFIX}?`, "In a pane, after ^Space");
    await me.press(ESC, "< w1:p2");
  });

  it.each([true, false])("other keys say why not, with key_bar = %s", async (bar) => {
    const box = sandbox({ config: `[ui]\nkey_bar = ${bar}\n` });
    await box.start();
    const pane = await box.openPane();
    await box.type(pane, "echo mark''er");
    const me = user(box, ["attach", pane], { cols: 60, rows: 15 });
    await me.sees("marker");
    await me.press(`${PREFIX}|`, "Splits need the tmux engine. Here, o goes to the next pane.");
    await me.press(`${PREFIX}7`, "There is no workspace 7.");
    await me.press(`${PREFIX}${ESC}[A`, "Splits need");
    await me.press(`${PREFIX}y`, "That key does nothing.");
    await me.press(`${PREFIX}${ESC}[92:124;2u`, "Splits need");
    await expect.poll(me.text).not.toMatch("Splits need");
    await me.sees("marker");
  });
});

describe.each(ENGINES)("on the %s engine", (engine) => {
  it("? in the dashboard lists the keys, also at 60x15", async () => {
    const box = sandbox({ engine });
    await box.start();
    await box.openPane();
    const me = user(box, ["dashboard"], { cols: 60, rows: 15 });
    await me.sees(INBOX);
    await me.press("?", /In the dashboard +In a pane, after \^Space[\s\S]*↓ more/);
    expect(me.text().includes("split")).toBe(engine === "tmux");
    await me.press(" ", /q +leave/);
    await me.press(ESC, INBOX);
  });

  it("agent next goes round the blocked agents, then the done one", async () => {
    const box = sandbox({ engine });
    await box.start();
    for (let count = 0; count < 4; count++) await box.openPane();
    await report(box, "w2:p1", "working");
    await report(box, "w2:p1", "idle");
    for (const pane of ["w3:p1", "w4:p1"]) await report(box, pane, "blocked");
    await becomes(box, "w2:p1", { agent_status: "done" });
    const visited = [];
    while (visited.length < 6) visited.push((await box.result("agent next")).agent.workspace_id);
    expect(visited).toEqual(["w3", "w4", "w2", "w3", "w4", "w3"]);
  });

  it("pane read says when the lines asked for are lost to the alternate screen", async () => {
    const box = sandbox({ engine });
    await box.start();
    const pane = await box.openPane();
    const read = (flags: string) => box.run(`pane read ${pane} ${flags}`);
    await box.type(
      pane,
      String.raw`seq 2000; read _; printf '\033[?1049h\033[H'; seq 7001 7200; cat`,
    );
    await expect.poll(() => box.text(pane)).toMatch("1999");
    expect((await read("--lines 1000")).stderr).toBe("");

    await box.type(pane, "");
    await expect.poll(() => box.text(pane)).toMatch("7199");
    expect(await read("--lines 1000")).toEqual({
      code: 0,
      stdout: expect.stringMatching(/7200\n$/),
      stderr: expect.stringContaining("alternate screen, which has no scrollback"),
    });
    for (const flags of ["--lines 5", "--source visible"])
      expect((await read(flags)).stderr).toBe("");
  });
});

it("a workspace is named by its id, its number or its label, unless that fits several", async () => {
  const box = sandbox();
  for (const label of ["gone", "shop", "blog", "w1"])
    await box.result(`workspace create --label ${label}`);
  await box.run("workspace close gone");
  const focus = async (name: string) => {
    const { stdout, stderr } = await box.run(`workspace focus ${name}`);
    const { result, error } = JSON.parse(stdout || stderr);
    return result?.workspace.workspace_id ?? error.message;
  };
  expect([await focus("2"), await focus("shop"), await focus("w4")]).toEqual(["w3", "w2", "w4"]);
  expect(await focus("w1")).toBe("workspace w1 not found");
  expect((await box.result("pane list --workspace blog")).panes).toMatchObject([
    { pane_id: "w3:p1" },
  ]);

  await box.result("workspace rename 3 blog");
  expect(await focus("blog")).toBe("blog fits several workspaces; name one of w3, w4");
  await box.result("workspace rename 3 1");
  expect(await focus("1")).toBe("1 fits several workspaces; name one of w2, w4");
  expect((await box.onTerminal("workspace list")).text).toMatch(/w3 +2 .*blog/);
});

import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { sandbox } from "./harness.js";
import { becomes, KEYS, PREFIX, report, selected, skipOffer, user } from "./user.js";

it.each([
  [[], "nagi agent list"],
  [["dashboard"], "nagi agent list"],
  [["settings"], "nagi integration status"],
  [["attach", "w1:p1"], "nagi pane read"],
  [["run", "--", "sh"], "nagi agent start"],
])("with no terminal, nagi %j says what to use, and starts nothing", async (args, instead) => {
  const box = sandbox();
  const { code, stderr } = await box.run(args);
  expect([code, stderr]).toEqual([1, expect.stringContaining(instead)]);
  expect(existsSync(box.paths.socketPath)).toBe(false);
});

it("names an unknown command, target or program", async () => {
  const box = sandbox();
  expect(await box.run("dashbord")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Did you mean dashboard"),
  });
  await user(box, ["attach", "nobody"]).sees(/nobody not found[\s\S]*\[exit 1, sane\]/);
  await user(box, ["run", "--", "no-such"]).sees(/cannot run "no-such"[\s\S]*\[exit 1, sane\]/);
});

it("runs a command in a directory whose tilde the shell left alone", async () => {
  const box = sandbox();
  await user(box, ["run", "--cwd=~/bin", "--", "sh", "-c", "pwd; read _"]).sees(`${box.home}/bin`);
});

it("shows what is reported as text, in columns that stay aligned, also where CI is set", async () => {
  const box = sandbox();
  await box.start();
  box.write("\x1b[31m日本 'x'/file", "");
  const { root_pane } = await box.client.request("workspace.create", {
    cwd: join(box.home, "\x1b[31m日本 'x'"),
    label: "🚀 #(id)",
  });
  const [odd, plain] = [root_pane.pane_id, await box.openPane()];
  await report(box, odd, "working");
  await report(box, plain, "blocked", { message: "May I?" });
  await box.client.request("pane.report_metadata", {
    pane_id: odd,
    source: "user:test",
    title: '"修正" 🎉\u202e',
    display_agent: "代理🤖",
    state_labels: { working: "考え中" },
    tokens: { cost: "$(3)" },
  });

  const me = user(box, ["dashboard"], { cols: 130, env: { CI: "true", DEV: "true" } });
  await me.sees(/● 🚀 #\(id\) +代理🤖 +~\/�\[31m日本 'x' .*考え中 · "修正" 🎉� +cost=\$\(3\)/);
  await me.sees(/▌ ▲ .* bot .*May I\?/);
  expect(me.find("考え中").column).toBe(me.find("May I?").column);
  expect(me.find("▲ 1 needs you").cell.isInverse()).toBeTruthy();
  await me.press("j", selected(odd));
  await box.type(odd, String.raw`printf '\033[38;5;99m%s\n' "live""ly"`);
  await me.sees("lively");
  expect(me.find("lively").cell.getFgColor()).toBe(99);
});

it("renames, closes after asking, and takes no paste for keys", async () => {
  const box = sandbox();
  await box.start();
  await box.openPane();
  const second = await box.openPane();
  const me = user(box, ["dashboard"]);
  await me.sees(selected("w1:p1"));
  await me.press("\x1b[200~xy\x1b[201~rapi 修\x7fwork\r", /▌ +api work +shell/);
  await me.press(`r\t${KEYS.clear}shop\r`, /─ api work ─ .* 1 shop ─/);

  await me.press("jx", `(${second})? What runs in it ends.`);
  await me.press("nk", selected("w1:p1"));
  await me.press("xy", "Closed api work.");
  const { panes } = await box.client.request("pane.list", {});
  expect(panes.map(({ pane_id }) => pane_id)).toEqual([second]);
  await me.press("\x03", "[exit 0, sane]");
});

it("starts a shell in a directory that it completes, and says when there is none", async () => {
  const box = skipOffer(sandbox());
  box.write("projects/file", "");
  const me = user(box);
  await me.sees("No agents yet");
  await me.press(`c${KEYS.down.repeat(30)}/nowhere\r`, "~/nowhere is not a directory");
  await me.press("\x17proj\t", "~/projects/");
  await me.press("\r", /projects › shell/);
  await me.press(`${PREFIX}ac${KEYS.down.repeat(30)}\x14`, "with projects");
  await me.press("\r", "d detach");
  await becomes(box, "w1:p2", { cwd: join(box.home, "projects") });
});

it("is usable at 60x15 with more panes than rows, and without colour", async () => {
  const box = sandbox();
  await box.start();
  const panes = [];
  while (panes.length < 12) panes.push(await box.openPane());
  await report(box, panes[10], "blocked");
  const me = user(box, ["dashboard"], { cols: 60, rows: 15, env: { NO_COLOR: "1" } });
  await me.sees(/▲ 1 needs you[\s\S]*▌ ▲ .* bot[\s\S]*↓\d+/);
  expect(me.lines().at(-1)).toBe(" p prompt  Enter open  c new  h history  ? keys  q quit");
  expect(me.find("▲ 1 needs you").cell.isFgDefault()).toBe(true);
  await me.press("G", /↑\d+[\s\S]* wC:p1 ─/);

  me.resize(8, 3);
  me.resize(100, 40);
  await me.sees(/NEEDS YOU[\s\S]*SHELLS(\n.* shell .*){11}/);
});

it("gives a pane to the terminal that asks last, and tells the other", async () => {
  const box = sandbox({ config: "[ui]\nkey_bar = false\n" });
  await box.start();
  const pane = await box.openPane();
  await box.type(pane, "echo mark''er");
  const first = user(box, ["attach", pane]);
  await first.sees("marker");
  await first.press("stty size\r", "30 100");
  await user(box, ["attach", pane]).sees("marker");
  await first.sees(/Another terminal has taken over[\s\S]*\[exit 0, sane\]/);
});

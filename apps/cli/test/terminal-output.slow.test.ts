import { stripVTControlCharacters } from "node:util";
import stringWidth from "string-width";
import { afterAll, beforeAll, expect, it } from "vitest";
import { Sandbox } from "./harness.js";

const PLAIN = { env: { NO_COLOR: "1" } };
const HOSTILE = "a\u001b]2;x\u0007\u009b2J\nb";

let box: Sandbox;
beforeAll(async () => {
  box = new Sandbox();
  await box.start();
  box.write(`${HOSTILE}/file`, "");
  const agents = { "凪のボット🌊": "blocked", bot: "working" };
  for (const [agent, state] of Object.entries(agents)) {
    const cwd = `${box.home}/${HOSTILE}`;
    const { pane_id } = (await box.client.request("workspace.create", { cwd })).root_pane;
    for (const seq of [2, 1]) {
      await box.client.request("pane.report_agent", {
        pane_id,
        source: "custom:a",
        agent,
        state,
        seq,
      });
    }
  }
});
afterAll(() => box.dispose());

it("lines up a table around wide characters", async () => {
  const { text } = await box.onTerminal("agent list", PLAIN);
  const offsets = text
    .trimEnd()
    .split("\n")
    .map((line) => stringWidth(line.slice(0, line.search(/STATE|blocked|working/))));
  expect(offsets).toEqual([offsets[0], offsets[0], offsets[0]]);
});

it("colours a table unless NO_COLOR is set, and cuts it at the terminal's edge", async () => {
  const { text } = await box.onTerminal("agent list", {}, 40);
  expect(text).toContain("\u001b[31mblocked");
  for (const line of stripVTControlCharacters(text).split("\n")) {
    expect(stringWidth(line)).toBeLessThanOrEqual(40);
  }
});

it.each(["pane list", "pane get w1:p1", "workspace list", "pane list --json", "server status"])(
  "lets no control character through: nagi %s",
  async (line) => {
    const { code, text } = await box.onTerminal(line, PLAIN);
    expect(code).toBe(0);
    expect(text.replaceAll("\n", "")).toMatch(/^\P{Cc}+$/u);
  },
);

it("prints the same JSON for --json as for a pipe", async () => {
  const { text } = await box.onTerminal("pane list --json");
  expect(JSON.parse(text).result.panes[0].cwd).toBe(`${box.home}/${HOSTILE}`);
});

it("explains who has authority and which reports were ignored", async () => {
  const { text } = await box.onTerminal("agent explain bot", PLAIN);
  expect(text).toMatch(/^State from +a custom source \(custom:a\)$/m);
  expect(text).toMatch(/^Ignored reports\n.*\n.*custom:a .*seq/m);
});

it("gives a refusal as a sentence with the next step", async () => {
  expect(await box.onTerminal("pane get w9:p9")).toEqual({
    code: 1,
    text: "pane w9:p9 not found. See the panes with: nagi pane list\n",
  });
});

it("keeps the session in a next step, which would otherwise close another server's pane", async () => {
  const start = "--session work agent start job -- sh";
  await box.result(start);
  expect((await box.onTerminal(start)).text).toContain("nagi --session work pane close PANE");
});

it("jumps to the agent that is blocked", async () => {
  const { text } = await box.onTerminal("agent next", PLAIN);
  expect(text).toMatch(/^Pane +w1:p1 \(focused\)$/m);
});

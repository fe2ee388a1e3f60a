import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { ENGINES, sandbox } from "./harness.js";
import { addHost, hostBecomes, prefixOf } from "./hosts.js";
import { STAND_IN, startStandIn } from "./stand-in.js";
import { becomes, INBOX, PREFIX, user } from "./user.js";

const BAD_HOST = fileURLToPath(new URL("fixtures/bad-host.mjs", import.meta.url));

describe.each(ENGINES)("a host on the %s engine", (engine) => {
  it("is previewed, answered, prompted and opened from the dashboard", async () => {
    const [here, there] = [sandbox(), sandbox({ engine })];
    await startStandIn(here, "near");
    await there.start();
    await there.openPane();
    const pane = await startStandIn(there, "docs");
    await addHost(here, "far", prefixOf(there));
    const me = user(here, ["dashboard"]);
    await me.sees(/near[\s\S]*far\/docs/);

    await there.client.request("agent.ask", { target: pane, text: "tool", wait: false });
    await me.sees(/NEEDS YOU\n.*▲ far\/docs/);
    await expect.poll(() => me.heard.notifications).toEqual([expect.stringMatching(/far\/docs/)]);
    await me.press("n", /You: tool[\s\S]*1 Yes/);

    there.write("down", "");
    process.kill(Number(readFileSync(join(there.home, "link.pid"), "utf8")), "SIGKILL");
    await me.sees(/STALE\n.*\? far\/docs .*Stale[\s\S]*Cannot reach far[\s\S]*far: lost/);
    expect(me.text()).not.toMatch(/Yes|needs you/);
    await me.press("\r", /Cannot reach far[\s\S]*Cannot reach far/);
    rmSync(join(there.home, "down"));
    await me.sees(/▲ far\/docs[\s\S]*1 Yes/);

    await me.press("i", "1-4 choose");
    await me.insist("2", /Answered far\/docs|picked 2/);
    await me.sees(/✓ far\/docs/);
    await me.press("phang on", "To far/docs › hang on");
    await me.insist("\r", /Sen(ding|t) to far\/docs/);
    await me.sees(/● far\/docs .*› hang on/);

    await me.press("\r", /far\/docs .* d detach/);
    await me.press("\rtool é\r", "Do you want to proceed?");
    await becomes(there, pane, { agent_status: "blocked" });
    expect((await there.client.request("agent.read", { target: pane })).turns.at(-1)).toMatchObject(
      {
        prompt: "tool é",
      },
    );
    expect(me.text().match(/a dashboard/g)).toHaveLength(1);
    me.resize(80, 28);
    await expect.poll(() => me.lines().at(-1)).toMatch("far/docs");
    await me.press(`${PREFIX}a`, INBOX);
    // Once its pane is left, the agent is no longer looked at.
    const heard = me.heard.notifications.length;
    await here.client.request("agent.answer", { target: "far/docs", key: "1", wait: true });
    await here.client.request("agent.ask", { target: "far/docs", text: "tool", wait: false });
    await expect.poll(() => me.heard.notifications.slice(heard).join()).toMatch("needs you");
    await me.press("\x1b", /far\/docs .* d detach/);
    process.kill(Number(readFileSync(join(there.home, "link.pid"), "utf8")), "SIGKILL");
    await me.sees(/The link to far is lost\.[\s\S]*Esc go on/);
    // Words that were meant for the agent would start another, and then quit.
    await me.press("c\rq", "Esc go on");
    await me.press("\x1b", "q quit");
    expect((await here.client.request("pane.list", {})).panes).toHaveLength(1);
  });
});

it("does not call a prompt unsent if the link broke while a host held it", async () => {
  const [here, there] = [sandbox(), sandbox()];
  const pane = await startStandIn(there, "docs");
  await addHost(here, "far", prefixOf(there));
  await there.client.request("agent.ask", { target: pane, text: "hang on", wait: false });
  const me = user(here, ["dashboard"]);
  await me.sees(/● far\/docs/);
  await me.press("pnext", "To far/docs › next");
  await me.insist("\r", /Sending to far\/docs|will get it/);
  process.kill(Number(readFileSync(join(there.home, "link.pid"), "utf8")), "SIGKILL");
  await me.sees("Perhaps not sent to far/docs");
});

describe.skipIf(!ENGINES.includes("tmux"))("an open pane that a host's tmux shows", () => {
  async function opened() {
    const [here, there] = [sandbox(), sandbox({ engine: "tmux" })];
    const pane = await startStandIn(there, "docs");
    const other = await there.openPane();
    await addHost(here, "far", prefixOf(there));
    const me = user(here, ["attach", "far/docs"]);
    await me.sees(/for shortcuts[\s\S]*far\/docs .* d detach/);
    return { there, pane, other, me };
  }

  it("keeps the keys when the focus there moves to another workspace", async () => {
    const { there, pane, other, me } = await opened();
    await there.client.request("pane.focus", { pane_id: other });
    await me.press("tool\r", "Do you want to proceed?");
    await becomes(there, pane, { agent_status: "blocked" });
  });

  it("is left when a pane beside it takes the keys", async () => {
    const { there, pane, me } = await opened();
    await there.result(`pane split ${pane} --focus`);
    await me.sees(`Another terminal has taken over pane far/${pane}.`);
  });

  it("is left when it closes", async () => {
    const { there, pane, me } = await opened();
    await there.client.request("pane.close", { pane_id: pane });
    await me.sees(`Pane far/${pane} has closed.`);
  });

  it.skipIf(process.platform !== "linux")("is left when an outside agent ends", async () => {
    const [here, there] = [sandbox(), sandbox({ config: "[watch]\noutside = true\n" })];
    there.program("claude", STAND_IN);
    await there.start();
    const tmux = ["tmux", "-S", join(there.home, "tmux.sock"), "new", "-d", "claude; exec sh"];
    await there.spawn(tmux).finished;
    await addHost(here, "far", prefixOf(there));
    await hostBecomes(here, "far", { agents: [{ place: "tmux" }] });
    const me = user(here, ["attach", "far/claude"]);
    await me.sees(/for shortcuts[\s\S]*far\/claude .* d detach/);
    await me.press("quit\r", /Pane far\/x\w+ has closed\./);
  });
});

it("a host that floods, sends garbage or falls silent costs only its own rows", async () => {
  const kinds = ["noise", "endless", "blank", "shape", "many", "events", "silent", "rude"];
  const hosts = kinds.map((how) => `${how} = ${JSON.stringify([process.execPath, BAD_HOST, how])}`);
  const command = `command = 'echo "$NAGI_NOTIFY_TITLE" >>~/notes'`;
  const config = `[notifications]\n${command}\n[hosts]\n${hosts.join("\n")}\n`;
  const [here, there] = [sandbox({ config, env: { API_KEY: "my-secret" } }), sandbox()];
  const file = (name: string) => readFileSync(join(here.home, name), "utf8");
  await here.start();
  await expect
    .poll(() => file("notes").match(/^events\/.*/gm))
    .toEqual(Array(30).fill("events/bad#(touch ran)"));
  await Promise.all([startStandIn(here, "near"), startStandIn(there, "docs")]);
  await addHost(here, "far", prefixOf(there));

  const problem = expect.stringContaining("sends what this Nagi cannot read");
  for (const name of ["noise", "endless", "shape"]) await hostBecomes(here, name, { problem });
  await hostBecomes(here, "many", { problem: expect.stringContaining("more than 500 agents") });
  await hostBecomes(here, "silent", { state: "lost", agents: [{ stale: true }] });
  await hostBecomes(here, "rude", { agents: [{ name: "bad#(touch ran)", focused: false }] });
  for (const target of ["near", "far/docs"]) {
    expect((await here.run(["agent", "ask", target, "hi"])).stdout).toBe("secret-answer to hi\n");
  }

  const me = user(here, ["dashboard"]);
  await me.press("/rude\r", /▌ ▲ rude\/bad#\(touch/);
  await me.press("\r", "The server on rude is too old");
  expect(existsSync(join(here.home, "ran"))).toBe(false);
  expect(file("heard")).toContain("pane.attach");
  expect(file("heard")).not.toContain("my-secret");
});

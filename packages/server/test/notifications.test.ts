import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parseConfig } from "../src/config/index.js";
import { desktopCommand } from "../src/subscribers/notification-commands.js";
import { HAS_TMUX, itWithPrograms, scratchHost } from "./server-harness.js";

async function start(settings = "", engine = undefined) {
  const host = scratchHost(engine);
  host.configure(`[notifications]\n${settings}`);
  await host.start();
  const pane_id = await host.shell({ label: "shop" });
  const report = (state, more) =>
    host.call("pane.report_agent", { pane_id, source: "custom:a", agent: "a", state, ...more });
  const file = (name) => {
    const path = join(host.home, name);
    return existsSync(path) ? readFileSync(path, "utf8") : "";
  };
  return { host, pane_id, report, file, events: await host.follow({ type: "pane.notification" }) };
}

const titles = (events) => events.map(({ data }) => data.title);

it("notifies once per change, by the semantic state", async () => {
  const { host, pane_id, report, events } = await start("bell = false");
  await report("blocked", { message: "May I?" });
  await report("blocked", { message: "May I really?" });
  const state_labels = { blocked: "fine", working: "blocked" };
  await host.call("pane.report_metadata", { pane_id, source: "user:a", state_labels });
  await report("working");
  await report("idle");
  await expect.poll(() => titles(events)).toEqual(["a needs you", "a is done"]);
  expect(events[0].data).toMatchObject({
    pane_id,
    body: "shop: May I?",
    bell: false,
    terminal: true,
  });
});

itWithPrograms("is silent about a pane in view, and about a state that is turned off", async () => {
  const { host, pane_id, report, events } = await start("on_done = false");
  await report("working");
  await report("idle");
  await host.becomes(pane_id, { agent_status: "done" });
  const other = await host.shell();
  const viewer = host.client.connect();
  await viewer.request("pane.attach", { pane_id });
  await viewer.request("ping", {});
  await report("blocked");
  viewer.close();
  await report("blocked", { pane_id: other, agent: "b" });
  await expect.poll(() => titles(events)).toEqual(["b needs you"]);
});

it("runs the desktop's program and the user's command with nobody attached", async () => {
  const command = `command = 'env | grep ^NAGI_NOTIFY | sort >~/facts'`;
  const { host, pane_id, report, file } = await start(`desktop = true\n${command}`);
  const [program] = desktopCommand("", "");
  const record = '#!/bin/sh\nprintf "%s\\n" "$@" >~/desktop\n';
  writeFileSync(join(host.home, "bin", program), record, { mode: 0o755 });
  const label = `-$(touch x) "'`;
  await host.call("pane.rename", { pane_id, label });
  await report("blocked");
  await expect.poll(() => file("desktop")).toContain(`--\n${label} needs you\nshop\n`);
  await expect
    .poll(() => file("facts").trimEnd().split("\n").toSorted())
    .toEqual(
      [
        "AGENT=a",
        "BODY=shop",
        `CWD=${host.home}`,
        `NAME=${label}`,
        "PANE_ID=w1:p1",
        "STATUS=blocked",
        `TITLE=${label} needs you`,
        "WORKSPACE=shop",
        "WORKSPACE_ID=w1",
      ].map((fact) => `NAGI_NOTIFY_${fact}`),
    );
});

it("warns of a command that fails", async () => {
  const { host, report } = await start('command = "exit 3"');
  await report("blocked");
  await expect.poll(() => host.server.notices.join()).toMatch("the command ended with status 3");
});

itWithPrograms.runIf(HAS_TMUX)("does not repeat itself for a pane that it adopts", async () => {
  const { host, report, file } = await start(
    `command = 'echo $NAGI_NOTIFY_STATUS >>~/log'`,
    "tmux",
  );
  await report("blocked");
  await expect.poll(() => file("log")).toBe("blocked\n");
  await host.server.stop({ keepPanes: true });
  await host.start();
  await report("blocked");
  await report("idle");
  await expect.poll(() => file("log")).toBe("blocked\ndone\n");
});

it("keeps text out of markup and script", () => {
  expect(desktopCommand("t", "<b>&\\n", "linux").at(-1)).toBe("&lt;b&gt;&amp;\\\\n");
  expect(desktopCommand('" & x', "b", "darwin").slice(-3)).toEqual(["--", '" & x', "b"]);
});

it.each(["a", "enter", "ctrl+m", "ctrl+1", "hyper+a", ""])("refuses the prefix %j", (prefix) => {
  expect(() => parseConfig(`[ui]\nprefix = "${prefix}"`, "f")).toThrow(
    /line 2.*ui.prefix must be a key/,
  );
});

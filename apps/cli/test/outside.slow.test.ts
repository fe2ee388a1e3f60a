import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { CLI, sandbox } from "./harness.js";
import { KEYS, report, skipOffer, terminal, user } from "./user.js";

const SCREENS = join(import.meta.dirname, "../../../packages/adapter-claude/test/fixtures/screens");

/** A home in which `claude` shows a dialog for ever. */
function home(watching = true) {
  const box = sandbox();
  box.program(
    "claude",
    `[ "$1" != --version ] || exec echo 2.1.358\ncat '${SCREENS}/blocked-bash-permission.txt'; read -r _`,
  );
  box.program("nagi", `exec '${process.execPath}' '${CLI}' "$@"`);
  if (watching) box.write(".config/nagi/config.toml", "[watch]\noutside = true\n");
  return box;
}

it("statusline counts who needs you, and prints nothing without a server", async () => {
  const box = sandbox();
  expect(await box.run("statusline")).toEqual({ code: 0, stdout: "", stderr: "" });
  await box.start();
  for (const state of ["idle", "blocked", "working", "blocked"]) {
    await report(box, (await box.result("workspace create")).root_pane.pane_id, state);
  }
  await box.client.request("agent.mark", { target: "w1:p1", unread: true });
  expect((await box.run("statusline")).stdout).toBe("▲2 ✓1\n");
});

describe.skipIf(process.platform !== "linux")("an agent outside Nagi's panes", () => {
  it("is named by doctor, offered by the first run, and says what cannot be seen", async () => {
    const box = home(false);
    terminal(box, "sh", "-c", "claude; exit");
    await box.start();
    const doctor = async () => (await box.run("integration doctor claude")).stdout;
    await expect.poll(doctor).toMatch(/claude with pid \d+ is not watched: watch.outside is off/);

    const me = user(box, [], { cols: 140 });
    await me.sees(/Watch outside agents +○ off/);
    await me.press("w", /Watch outside agents +● on/);
    expect(await doctor()).toMatch(/claude with pid \d+ is x\w+\. In this terminal/);
    await me.press("\x03", "[exit 0, sane]");

    const inbox = user(skipOffer(box), ["dashboard"], { cols: 140 });
    await inbox.sees(/claude .*Nagi cannot see what it is doing[\s\S]*another terminal/);
    await inbox.press("x", "Nagi closes only its own panes.");
    await inbox.press("\r", "Nagi cannot show it or type there");
    await inbox.press("s", "Integrations");
    await inbox.press(`\t\t${KEYS.down.repeat(4)}\r`, /Watch outside agents +○ off/);
    await inbox.press("\r", /Saved. Press i under Integrations .* Claude Code/);

    expect((await box.run("uninstall --yes --purge")).code).toBe(0);
    expect(existsSync(box.paths.stateDir)).toBe(false);
  });
});

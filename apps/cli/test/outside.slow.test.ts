import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { spawn } from "@lydell/node-pty";
import { describe, expect, it, onTestFinished } from "vitest";
import { CLI, ENGINES, sandbox } from "./harness.js";
import { emulator, KEYS, report, skipOffer, user } from "./user.js";

const SCREENS = join(import.meta.dirname, "../../../packages/adapter-claude/test/fixtures/screens");
const DOCS = readFileSync(join(import.meta.dirname, "../../../docs/outside.md"), "utf8");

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

/** A terminal that is not Nagi's. */
function terminal(box, program, ...args) {
  const screen = emulator(120, 50);
  const pty = spawn(program, args, { cols: 120, rows: 50, cwd: box.home, env: box.env });
  pty.onData((data) => screen.terminal.write(data));
  onTestFinished(() => pty.kill());
  return {
    type: (keys) => pty.write(keys),
    sees: (text) => expect.poll(screen.text).toMatch(text),
  };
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

  it.skipIf(!ENGINES.includes("tmux"))(
    "is reached by the manual's lines of tmux.conf",
    async () => {
      const box = skipOffer(home());
      const lines = /```tmux\n([^`]*)```/.exec(DOCS)[1];
      const server = ["-u", "-S", join(box.home, "own.sock"), "-f", box.write("tmux.conf", lines)];
      const tmux = (...args) =>
        execFileSync("tmux", [...server, ...args], { env: box.env, encoding: "utf8" }).trim();
      await box.start();
      const mine = terminal(
        box,
        "tmux",
        ...server,
        "new",
        "echo my shell; cat",
        ";",
        "neww",
        "-d",
        "claude; exit",
      );
      await mine.sees("my shell");
      onTestFinished(() => void tmux("kill-server"));
      await mine.sees("▲1");

      mine.type("\x02a");
      await mine.sees(/NEEDS YOU[\s\S]*your tmux/);
      mine.type("\r");
      await expect.poll(() => tmux("display", "-p", "#{window_index}")).toBe("1");
      await mine.sees(/^(?![\s\S]*NEEDS YOU)[\s\S]*Do you want to proceed/);

      mine.type("\x020");
      await mine.sees("my shell");
      mine.type("\x02N");
      await mine.sees("Do you want to proceed");
    },
  );
});

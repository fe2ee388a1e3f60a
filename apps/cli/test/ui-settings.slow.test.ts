import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { adapterSource, enlist, writePackage } from "./added-adapters.js";
import { type Sandbox, sandbox } from "./harness.js";
import { KEYS, user } from "./user.js";

const read = (box: Sandbox, file: string) => readFileSync(join(box.home, file), "utf8");

/** Only the stand-ins are on PATH, whichever agents this machine has. */
function withAgents(...names: string[]): Sandbox {
  const box = sandbox();
  for (const name of names) box.program(name, "exit 0");
  box.program("stty", 'PATH=/usr/bin:/bin exec stty "$@"');
  box.env.PATH = join(box.home, "bin");
  return box;
}

it("a first run installs only when asked, and offers once", async () => {
  const box = withAgents("pi");
  const extension = join(box.home, ".pi/agent/extensions/nagi-agent-state.ts");
  const interrupted = user(box);
  await interrupted.sees("Welcome");
  await interrupted.press("\r", /create +~\/.pi\/agent\/extensions\/nagi-agent-state.ts/);
  await interrupted.press("\x03", "[exit 0, sane]");
  expect(existsSync(join(box.home, ".pi"))).toBe(false);

  const me = user(box);
  await me.sees("Welcome");
  await me.press("i", /All set[\s\S]*Pi +✓ current/);
  expect(existsSync(extension)).toBe(true);
  await me.press("\r", "No agents yet");

  box.program("claude", "exit 0");
  await user(box).sees("No agents yet");
});

it("one key installs all recommended, and a failure shows in its row", async () => {
  const box = withAgents("claude", "mastracode");
  box.write(".claude/settings.json", '{\n  "a": oops\n}');
  const me = user(box, ["settings"], { cols: 60, rows: 15 });
  await me.sees(/STATUS\n▌ Claude Code +yes.*\n +MastraCode +yes.*\n +Pi +no/);
  await me.sees("i install 2 recommended");
  await me.press("i", "Failed for Claude Code.");
  await me.sees(/Claude Code .*✗ failed\n +MastraCode +yes +integration +v1 +✓ current/);
  await me.sees(/~\/.claude\/settings.json[\s\S]*line\s+2/);
  expect(read(box, ".claude/settings.json")).toBe('{\n  "a": oops\n}');
  expect(existsSync(box.paths.socketPath)).toBe(false);
});

it("names the command that shows the entry for a read-only config", async () => {
  const box = withAgents("claude");
  box.write(".claude/settings.json", "{}");
  chmodSync(join(box.home, ".claude/settings.json"), 0o444);
  const me = user(box, ["settings"]);
  await me.sees(/▌ Claude Code/);
  await me.press("\r", /nagi\s+integration\s+install\s+claude\s+--dry-run/);
});

it("updates and removes, each after its diff", async () => {
  const box = withAgents("claude");
  const mine = '{\n\t"model": "mine"\n}\n';
  box.write(".claude/settings.json", mine);
  await box.run("integration install claude");
  const hook = ".claude/hooks/nagi-agent-state.sh";
  const current = read(box, hook);
  box.write(hook, current.replace("VERSION=6", "VERSION=3"));

  const me = user(box, ["settings"]);
  await me.sees(/▌ Claude Code .*v3<v6 +↑ outdated/);
  await me.press("\r", /- .*VERSION=3\n \+ .*VERSION=6/);
  await me.press("\r", "✓ current");
  expect(read(box, hook)).toBe(current);

  await me.press("x", /delete ~\/.claude\/hooks\/nagi-agent-state.sh/);
  await me.press("q", "✓ current");
  expect(read(box, hook)).toBe(current);
  await me.press("x\r", "Removed from Claude Code.");
  expect(read(box, ".claude/settings.json")).toBe(mine);
});

it("lists an added adapter, and names one that is broken", async () => {
  const box = withAgents("acme");
  writePackage(box, "acme", adapterSource("acme"));
  writePackage(box, "faulty", "throw new Error('no good')");
  enlist(box, ["acme", "faulty"]);
  const me = user(box, ["settings"]);
  await me.sees(/▌ The acme agent +yes +integration[\s\S]*faulty/);
  await me.press("i", /The acme agent .*v3 +✓ current/);
});

it("shows the diff of all recommended, and installs them only when confirmed", async () => {
  const box = withAgents("pi", "mastracode");
  const me = user(box, ["settings"], { cols: 80 });
  await me.sees(/i install 2 recommended +d diff all +Enter install +←→ tabs/);
  await me.press("d", /Install for Pi, MastraCode[\s\S]*create ~\/.mastracode[\s\S]*create ~\/.pi/);
  await me.press("q", "STATE FROM");
  expect(existsSync(join(box.home, ".pi"))).toBe(false);
  await me.press("d\r", "Installed for Pi, MastraCode.");
  await me.press("d", "Every agent on PATH has a current integration.");
});

it("starts an agent by the one of its names that is on PATH", async () => {
  const box = withAgents();
  box.program("kilocode", "echo Kilo is up; read _");
  const me = user(box, ["dashboard"]);
  await me.sees("No agents yet");
  await me.press("c", /▌ Kilo.* kilocode/);
  await me.press("\r", "Kilo is up");
});

it("changes config.toml in place, and a running server follows", async () => {
  const box = sandbox();
  const before =
    '\ufeff# mine\r\n[server]\r\nengine = "embedded"\r\n\r\n[notifications]\r\non_blocked   = true # loud\r\n';
  box.write(".config/nagi/config.toml", before);
  await box.start();
  const me = user(box, ["settings"]);
  await me.sees("STATE FROM");
  await me.press("\t", /▌ When an agent is blocked +● on/);
  await me.press(" ", /blocked +○ off/);
  expect(read(box, ".config/nagi/config.toml")).toBe(before.replace("true", "false"));

  await me.press(' G\recho "$NAGI_NOTIFY_TITLE" >~/heard\r', /command +echo.*\n[\s\S]*Saved/);
  const pane_id = await box.openPane();
  const blocked = { pane_id, source: "custom:a", agent: "a", state: "blocked" } as const;
  box.write("heard", "");
  await box.client.request("pane.report_agent", blocked);
  await expect.poll(() => read(box, "heard")).toBe("a needs you\n");

  await me.press("\tGk ", /Keep a history +○ off/);
  expect(read(box, ".config/nagi/config.toml")).toContain("[history]\r\nenabled = false");
  await me.press("g ", /Resume agents on restore +○ off/);
  const saved = read(box, ".config/nagi/config.toml");
  expect(saved).toContain("[session]\r\nresume_agents_on_restore = false");
  await me.press(`j\r${KEYS.clear}enter\r`, /Not saved: ui.prefix must be a key such as/);
  expect(read(box, ".config/nagi/config.toml")).toBe(saved);
});

it("names the line of a faulty config.toml, and leaves it alone", async () => {
  const box = sandbox({ config: "oops\n" });
  const me = user(box, ["settings"]);
  await me.sees("STATE FROM");
  await me.press("\t", "~/.config/nagi/config.toml is not valid TOML (line 3)");
  await me.press("\rq", "[exit 0, sane]");
  expect(read(box, ".config/nagi/config.toml")).toMatch(/\noops\n$/);
});

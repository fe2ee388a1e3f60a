import { once } from "node:events";
import { chownSync, closeSync, openSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { recordingSocket, scratchHome } from "@nagi/adapter-testkit";
import { defineAdapter, ownedFile } from "@nagi/core";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { builtInAdapters } from "../src/registry.js";
import { sandbox } from "./harness.js";

const isRoot = process.getuid() === 0;

async function installed(id) {
  const adapter = builtInAdapters.find((each) => each.id === id);
  const home = scratchHome({
    [`bin/${adapter.process.executables[0]}`]: "#!/bin/sh\necho 2.1.0\n",
  });
  await adapter.install({ ...home, createDir: true });
  const edit = (file, from, to) => home.write({ [file]: home.read(file).replace(from, to) });
  return { ...home, edit, diagnose: () => adapter.diagnose(home) };
}

const SCRIPT = ".claude/hooks/nagi-agent-state.sh";
const SETTINGS = ".claude/settings.json";

describe("a broken set-up is named, with its fix", () => {
  it.each([
    ["claude", "executable", "not on PATH", (h) => rmSync(h.path("bin/claude"))],
    ["kimi", "executable", "needs 0.14.0", (h) => h.edit("bin/kimi", "2.1.0", "0.13.0")],
    [
      "claude",
      "directory",
      "does not exist",
      (h) => rmSync(h.path(".claude"), { recursive: true }),
    ],
    [
      "claude",
      "directory",
      "from CLAUDE_CONFIG_DIR",
      (h) => Object.assign(h.env, { CLAUDE_CONFIG_DIR: h.home }),
    ],
    [
      "pi",
      "directory",
      "extensions does not exist",
      (h) => rmSync(h.path(".pi/agent/extensions"), { recursive: true }),
    ],
    ["claude", "config", "line 1", (h) => h.edit(SETTINGS, "{", "{,")],
    ["claude", "config", "a comment", (h) => h.edit(SETTINGS, "{", "// mine\n{")],
    ["claude", "registration", "not set up in", (h) => h.write({ [SETTINGS]: "{}" })],
    ["claude", "registration", "not installed", (h) => rmSync(h.path(SCRIPT))],
    ["claude", "registration", "it is v2", (h) => h.edit(SCRIPT, "VERSION=6", "VERSION=2")],
    [
      "claude",
      "switches",
      "disableAllHooks",
      (h) => h.edit(SETTINGS, "{", '{"disableAllHooks":true,'),
    ],
    [
      "copilot",
      "switches",
      "disableAllHooks",
      (h) => h.edit(".copilot/settings.json", "{", '{"disableAllHooks":true,'),
    ],
    [
      "gemini",
      "switches",
      "hooksConfig.enabled",
      (h) => h.edit(".gemini/settings.json", "{", '{"hooksConfig":{"enabled":false},'),
    ],
    [
      "gemini",
      "disabled",
      "hooksConfig.disabled",
      (h) => h.edit(".gemini/settings.json", "{", '{"hooksConfig":{"disabled":["nagi"]},'),
    ],
    [
      "droid",
      "switches",
      "hooksDisabled",
      (h) => h.edit(".factory/settings.json", "{", '{"hooksDisabled":true,'),
    ],
    ["codex", "switches", "hooks = false", (h) => h.edit(".codex/config.toml", "true", "false")],
    [
      "kimi",
      "switches",
      '"async"',
      (h) =>
        h.edit(
          ".kimi-code/config.toml",
          /^/,
          '[[hooks]]\nevent = "Stop"\ncommand = "x"\nasync = true\n',
        ),
    ],
    ["codex", "trust", "trust it", () => {}],
    [
      "droid",
      "shadowing",
      "hooks.json replaces",
      (h) => h.write({ ".factory/hooks.json": '{"SessionStart":[]}' }),
    ],
    ["claude", "delivery", "no report arrived", (h) => h.edit(SCRIPT, "exec >", "exit 0\nexec >")],
    ["claude", "delivery", "printed text", (h) => h.edit(SCRIPT, "exec >", "echo hi\nexec >")],
    [
      "pi",
      "delivery",
      "it failed",
      (h) => h.edit(".pi/agent/extensions/nagi-agent-state.ts", /$/, "}"),
    ],
  ])("%s, %s: %s", async (id, check, words, spoil) => {
    const home = await installed(id);
    spoil(home);
    expect(await home.diagnose()).toContainEqual({
      check,
      level: "error",
      message: expect.stringContaining(words),
      fix: expect.stringMatching(/\w/),
    });
  });

  it.runIf(isRoot)("claude, account: another user's directory", async () => {
    const home = await installed("claude");
    chownSync(home.path(".claude"), 1234, 1234);
    expect(await home.diagnose()).toContainEqual(
      expect.objectContaining({ check: "account", level: "error" }),
    );
  });

  it.runIf(process.platform === "linux")("claude, executable: being updated", async () => {
    const home = await installed("claude");
    const updater = openSync(home.path("bin/claude"), "a");
    onTestFinished(() => closeSync(updater));
    expect((await home.diagnose())[0]).toMatchObject({ check: "executable", level: "warning" });
  });

  it("claude, delivery: no temp folder", async () => {
    const home = await installed("claude");
    vi.stubEnv("TMPDIR", home.path("gone"));
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await home.diagnose()).toContainEqual(
      expect.objectContaining({ check: "delivery", level: "warning" }),
    );
  });

  it("delivery: the program that fires the sample is missing", async () => {
    // No built-in adapter will do: their programs are also looked for in /usr/bin.
    const adapter = defineAdapter({
      id: "demo",
      displayName: "Demo",
      packageVersion: "1.0.0",
      authority: "session",
      process: { executables: ["demo"] },
      configDir: { default: "~/.demo", create: true },
      changes: [ownedFile({ path: "plugin.rb", label: "plugin", comment: "#", source: () => "" })],
      resumeCommand: (session) => ["demo", session],
      probe: ({ path }) => ({ argv: ["no-such-ruby", path] }),
    });
    const home = scratchHome();
    await adapter.install(home);
    expect(await adapter.diagnose(home)).toContainEqual(
      expect.objectContaining({ level: "warning", fix: expect.stringContaining("no-such-ruby") }),
    );
  });

  it("claude, executable: no version", async () => {
    const home = await installed("claude");
    home.edit("bin/claude", "echo", "false");
    expect((await home.diagnose())[0]).toMatchObject({ check: "executable", level: "warning" });
  });
});

describe("nagi integration doctor", () => {
  async function withClaude() {
    const box = sandbox();
    box.program("claude", "echo 2.1.0");
    await box.run("integration install claude --create-dir");
    const doctor = async (env) => {
      const { code, stdout } = await box.run("integration doctor claude --json", { env });
      const { ok, host } = JSON.parse(stdout);
      expect(ok).toBe(code === 0);
      return [code, ...host.map(({ check, level }) => `${check} ${level}`)];
    };
    return { box, doctor };
  }

  it("passes a sound set-up, where no server is only a note", async () => {
    const { box, doctor } = await withClaude();
    expect(await doctor()).toEqual([0, "server note", "pane note"]);
    const settings = join(box.home, SETTINGS);
    box.write(SETTINGS, readFileSync(settings, "utf8").replace("{", '{"disableAllHooks":true,'));
    const { code, stdout } = await box.run("integration doctor claude");
    expect(code).toBe(1);
    expect(stdout).toMatch(/✗ switches .*\n +Fix: Remove it/);
    expect(stdout).toContain("1 problem found.");
  });

  it("checks the agents in use when none is named", async () => {
    const box = sandbox();
    box.env.PATH = join(box.home, "bin");
    box.program("droid", "echo 1.0.0");
    await box.run("integration install mastracode");
    const { integrations } = JSON.parse((await box.run("integration doctor --json")).stdout);
    expect(integrations.map(({ id }) => id)).toEqual(["droid", "mastracode"]);
  });

  it("tells a live pane's variables from stale ones", async () => {
    const { box, doctor } = await withClaude();
    const pane = (id) => ({
      NAGI_ENV: "1",
      NAGI_SOCKET_PATH: box.paths.socketPath,
      NAGI_PANE_ID: id,
    });
    expect(await doctor(pane("w1:p1"))).toEqual([1, "server note", "pane error"]);
    await box.start();
    expect(await doctor(pane(await box.openPane()))).toEqual([0, "server ok", "pane ok"]);
    expect(await doctor(pane("w9:p9"))).toEqual([1, "server ok", "pane error"]);
    expect(await doctor({ NAGI_PANE_ID: "w1:p1" })).toEqual([1, "server ok", "pane error"]);
  });

  it("names a socket that something else listens on", async () => {
    const { doctor } = await withClaude();
    const socketPath = join(scratchHome().env.TMPDIR, "s");
    const other = createServer((socket) => socket.on("error", () => {}).end("hello\n"));
    await once(other.listen(socketPath), "listening");
    onTestFinished(() => void other.close());
    expect(await doctor({ NAGI_SOCKET_PATH: socketPath })).toEqual([
      1,
      "server error",
      "pane note",
    ]);
  });

  it("gives a way out of a server that hangs, for that session", async () => {
    const box = sandbox({ env: { NAGI_SESSION: "work" } });
    const pid = await box.start();
    process.kill(pid, "SIGSTOP");
    const { stdout } = await box
      .run("integration doctor mastracode")
      .finally(() => process.kill(pid, "SIGCONT"));
    expect(stdout).toContain("kill it and run `nagi --session work server start`");
    expect(stdout).toContain(box.paths.logFile);
    expect(readFileSync(box.paths.logFile, "utf8")).toMatch(RegExp(`listening .*pid ${pid}`));
  });

  it.runIf(isRoot)("names a socket of another user", async () => {
    const { doctor } = await withClaude();
    const { socketPath } = await recordingSocket();
    chownSync(socketPath, 1234, 1234);
    expect(await doctor({ NAGI_SOCKET_PATH: socketPath })).toContain("account error");
  });

  it("names a config.toml that the server would refuse", async () => {
    const { box, doctor } = await withClaude();
    box.write(".config/nagi/config.toml", "[server\n");
    expect(await doctor()).toContain("config error");
  });
});

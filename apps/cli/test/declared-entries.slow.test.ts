import {
  chmodSync,
  existsSync,
  mkdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { scratchHome } from "@nagi/adapter-testkit";
import { describe, expect, it } from "vitest";
import { builtInAdapters } from "../src/registry.js";
import { sandbox } from "./harness.js";

const adapterOf = (id) => builtInAdapters.find((adapter) => adapter.id === id);

/** Makes `path` a link to a read-only file, as Nix does. */
function declare({ home }, path, text) {
  const target = join(home, "store", encodeURIComponent(path.slice(home.length)));
  for (const file of [target, path]) {
    mkdirSync(dirname(file), { recursive: true });
    rmSync(file, { force: true });
  }
  writeFileSync(target, text);
  chmodSync(target, 0o444);
  symlinkSync(target, path);
}

async function planned(adapter, home) {
  const { files } = await adapter.install({ ...home, createDir: true, dryRun: true });
  return files.filter(({ after }) => after !== undefined);
}

const delivery = async (adapter, home) =>
  (await adapter.diagnose(home)).find(({ check }) => check === "delivery").level;

async function expectAccepted(adapter, home) {
  const report = await adapter.install({ ...home, createDir: true });
  expect((await adapter.status(home)).state).toBe("current");
  expect(await delivery(adapter, home)).toBe("ok");
  return report;
}

describe.each(builtInAdapters.filter(({ screenOnly }) => !screenOnly))("$id", (adapter) => {
  it("accepts every file of its own as a read-only link, and leaves their modes", async () => {
    const home = scratchHome();
    const files = await planned(adapter, home);
    for (const { path, after } of files) declare(home, path, after);
    expect((await expectAccepted(adapter, home)).changed).toBe(false);
    for (const { path } of files) expect(statSync(path).mode & 0o777).toBe(0o444);
  });
});

describe.each(builtInAdapters.filter(({ id, events }) => events || id === "hermes"))(
  "$id",
  (adapter) => {
    it("shows what to declare in each read-only config, and then accepts it", async ({ skip }) => {
      const home = scratchHome();
      const configs = (await planned(adapter, home)).filter(({ owned }) => !owned);
      if (configs.length === 0) skip("It edits no file of the user's");
      for (const { path } of configs) {
        declare(home, path, path.endsWith(".toml") ? 'key = "s3cret"\n' : '{"key": "s3cret"}');
      }
      const { fix } = await adapter.install(home).catch((error) => error);
      expect(fix).not.toContain("s3cret");
      expect((await adapter.status(home)).state).toBe("not-installed");

      const [, ...shown] = fix.split(/\n\nDeclare this in (\S+),.*\n\n/);
      expect(shown).toEqual(configs.flatMap(({ path, after }) => [path, after.trim()]));
      while (shown.length > 0) declare(home, shown.shift(), shown.shift());
      await expectAccepted(adapter, home);
      await expect(adapter.uninstall(home)).rejects.toMatchObject({
        fix: expect.stringContaining("Remove Nagi's entries from"),
      });
    });
  },
);

describe.each(builtInAdapters.filter(({ events }) => events))("$id", (adapter) => {
  it("accepts a bare line with $HOME, whatever the home is called", async () => {
    const home = scratchHome({}, "a home");
    const [script, ...configs] = await planned(adapter, home);
    const line = JSON.stringify(`sh "$HOME${script.path.slice(home.home.length)}"`);
    for (const { path, after } of configs) {
      declare(
        home,
        path,
        after.replace(/"sh .*"/g, () => line),
      );
    }
    const { notes } = await expectAccepted(adapter, home);
    const needsArgument = ["devin", "kimi", "mastracode"].includes(adapter.id);
    expect(notes.join().includes('Add the argument "session"')).toBe(needsArgument);
  });
});

const HOOK = ".claude/hooks/nagi-agent-state.sh";
const group = (command, more = {}, hook = {}) => ({
  ...more,
  hooks: [{ type: "command", command, ...hook }],
});
const claudeWith = (home, ...SessionStart) =>
  declare(home, home.path(".claude/settings.json"), JSON.stringify({ hooks: { SessionStart } }));

it.each([
  group(`~/${HOOK}`),
  group(`bash \${HOME}/${HOOK} session`, { matcher: "" }, { timeout: 5 }),
  group(`[ -f ~/${HOOK} ] && sh ~/${HOOK} || true`, { matcher: "*" }),
  group(`sh -c 'sh "$HOME"/${HOOK}'`),
  group(`sh "\${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/nagi-agent-state.sh"`),
  { hooks: [...group("date").hooks, ...group(`sh ~/${HOOK}`).hooks] },
])("accepts the declared %j", async (entry) => {
  const home = scratchHome();
  claudeWith(home, group("date"), entry);
  await expectAccepted(adapterOf("claude"), home);
});

it.each([
  group(`sh '$HOME/${HOOK}'`),
  group(`sh "~/${HOOK}"`),
  group(`sh $HOME/${HOOK}`),
  group(`sh "$OTHER/${HOOK}"`),
  group(`sh /elsewhere/${HOOK}`),
  group(`sh ${HOOK}`),
  group(`sh ~/${HOOK} </dev/null`),
  group(`sh ~/${HOOK} &`),
  group(`sh ~/${HOOK}`, { matcher: "startup" }),
  group(`sh ~/${HOOK}`, {}, { type: "prompt" }),
  group(`sh ~/${HOOK}`, {}, { timeout: 0 }),
  { type: "command", command: `sh ~/${HOOK}` },
])("refuses the declared %j, which would miss sessions", async (entry) => {
  const home = scratchHome({}, "a home");
  claudeWith(home, entry);
  await expect(adapterOf("claude").install(home)).rejects.toThrow("is read-only");
  expect(existsSync(home.path(HOOK))).toBe(false);
});

it("accepts one declared entry for two accounts that share the file", async () => {
  const home = scratchHome({ "work/": "" });
  claudeWith(home, group(`sh "$HOME/${HOOK}"`));
  symlinkSync(home.path(".claude/settings.json"), home.path("work/settings.json"));
  await expectAccepted(adapterOf("claude"), home);
  home.env.CLAUDE_CONFIG_DIR = home.path("work");
  await expectAccepted(adapterOf("claude"), home);
});

it.each([
  ["sh ~/.cursor/nagi-agent-state.sh || true", false],
  ["sh ~/.cursor/nagi-agent-state.sh # nagi", false],
  ["{ sh ~/.cursor/nagi-agent-state.sh || true; }", true],
  ["sh ~/.cursor/nagi-agent-state.sh 2>/dev/null", true],
])("takes %j for Cursor only if a here-document reaches the script", async (command, works) => {
  const home = scratchHome();
  const hooks = { sessionStart: [{ command }], stop: [{ command }] };
  declare(home, home.path(".cursor/hooks.json"), JSON.stringify({ version: 1, hooks }));
  if (works) await expectAccepted(adapterOf("cursor"), home);
  else await expect(adapterOf("cursor").install(home)).rejects.toThrow("is read-only");
});

it("accepts Droid's entry in the one file that Droid reads", async () => {
  const home = scratchHome();
  const SessionStart = [group("sh ~/.factory/hooks/nagi-agent-state.sh")];
  declare(home, home.path(".factory/settings.json"), "{}");
  declare(home, home.path(".factory/hooks.json"), JSON.stringify({ SessionStart }));
  await expectAccepted(adapterOf("droid"), home);
});

it("refuses a declared event that an old Kimi would choke on", async () => {
  const home = scratchHome({ "bin/kimi": "#!/bin/sh\necho 2.1.0" });
  const [, config] = await planned(adapterOf("kimi"), home);
  declare(home, config.path, config.after);
  home.write({ "bin/kimi": "#!/bin/sh\necho 0.20.0" });
  const { fix } = await adapterOf("kimi")
    .install(home)
    .catch((error) => error);
  expect([config.after.includes("TurnStarted"), fix.includes("TurnStarted")]).toEqual([
    true,
    false,
  ]);
});

it("prints the diff and the entry in a dry run that is refused", async () => {
  const box = sandbox();
  declare(box, join(box.home, ".claude/settings.json"), "{}\n");
  const { code, stdout, stderr } = await box.run("integration install claude --dry-run");
  const command = `"command": "sh ${box.home}/${HOOK} session`;
  expect(code).toBe(1);
  expect(stdout).toContain(`+++ ${box.home}/${HOOK}`);
  expect(stdout).toContain(command);
  expect(stderr).toContain(command);
});

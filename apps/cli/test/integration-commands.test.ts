import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { applyPatch, parsePatch } from "diff";
import { expect, it } from "vitest";
import { sandbox } from "./harness.js";

const VERSIONS = {
  pi: 2,
  omp: 3,
  claude: 6,
  codex: 5,
  copilot: 2,
  devin: 2,
  droid: 2,
  kimi: 3,
  opencode: 5,
  kilo: 1,
  hermes: 2,
  qodercli: 2,
  cursor: 1,
  mastracode: 1,
  gemini: 1,
  grok: 1,
};
const SCREEN_ONLY = ["cline", "continue"];
const SCRIPT = ".claude/hooks/nagi-agent-state.sh";
const SETTINGS = ".claude/settings.json";

/** Only the sandbox's own programs: the machine may have real agents installed. */
function home() {
  const box = sandbox();
  box.env.PATH = join(box.home, "bin");
  return box;
}
const lines = (text) => text.trimEnd().split("\n");

it("installs, lists and uninstalls every integration", async () => {
  const box = home();
  const states = async () =>
    lines((await box.run("integration status")).stdout).map((line) => line.split(" (/")[0]);
  const rest = SCREEN_ONLY.map((id) => `${id}: nothing to install (screen rules only)`);
  const ids = Object.keys(VERSIONS);
  expect(await states()).toEqual(ids.map((id) => `${id}: not installed`).concat(rest));
  expect((await box.run(`integration install --create-dir ${ids.join(" ")}`)).code).toBe(0);
  expect(await states()).toEqual(ids.map((id) => `${id}: current (v${VERSIONS[id]})`).concat(rest));
  expect((await box.run("integration uninstall --all")).code).toBe(0);
  expect(await states()).toEqual(ids.map((id) => `${id}: not installed`).concat(rest));
});

it("prints a line for each file", async () => {
  const box = home();
  const [script, settings] = [join(box.home, SCRIPT), box.write(SETTINGS, "{}")];
  const pi = join(box.write(".pi/agent/extensions/mine.ts", ""), "../nagi-agent-state.ts");
  expect(lines((await box.run("integration install claude pi")).stdout).slice(0, 3)).toEqual([
    `installed claude integration hook to ${script}`,
    `ensured claude settings at ${settings}`,
    `installed pi integration to ${pi}`,
  ]);
  expect(lines((await box.run("integration uninstall claude")).stdout)).toEqual([
    `removed claude hook at ${script}`,
    `removed nagi claude hook entries from ${settings}`,
  ]);
  const again = await box.run("integration uninstall claude");
  expect([again.code, lines(again.stdout)[0]]).toEqual([0, `no claude hook found at ${script}`]);
});

it("goes on past one agent's failure, and says what to do about each", async () => {
  const box = home();
  const settings = box.write(SETTINGS, '{\n  "a": 1\n  "b": 2\n}');
  const { code, stdout, stderr } = await box.run("integration install claude pi mastracode");
  expect(code).toBe(1);
  expect(lines(stderr)).toEqual([
    expect.stringMatching(
      new RegExp(`^Cannot install claude: ${settings}.*line 3.*Nothing was changed\\. \\w`),
    ),
    expect.stringMatching(
      /^Cannot install pi: pi directory not found at .*extensions.*--create-dir/,
    ),
  ]);
  expect(stdout).toContain("installed mastracode");
  expect(existsSync(join(box.home, SCRIPT))).toBe(false);
});

it("installs the agents on PATH with --recommended, creating their directories", async () => {
  const box = home();
  box.program("pi", "");
  box.program("cursor-agent", "");
  expect((await box.run("integration install --recommended")).code).toBe(0);
  const rows = JSON.parse((await box.run("integration status --json")).stdout);
  expect(rows.filter(({ state, screenOnly }) => state === "current" && !screenOnly)).toMatchObject([
    { id: "pi", authority: "lifecycle", found: true, installedVersion: 2 },
    { id: "cursor", authority: "session", found: true, installedVersion: 1 },
  ]);
});

// The built program loads its YAML parser only when it meets such a file.
it("gives the status of an agent whose config is YAML", async () => {
  const box = home();
  box.write(".hermes/config.yaml", "model: mine\n");
  expect((await box.run("integration install hermes")).code).toBe(0);
  expect((await box.run("integration status")).stdout).toMatch(/^hermes: current /m);
});

it("prints in a dry run a diff that makes what an install makes", async () => {
  const box = home();
  const before = '{\r\n\t"model": "opus"\r\n}';
  const settings = box.write(SETTINGS, before);
  const patches = parsePatch((await box.run("integration install claude --dry-run")).stdout);
  expect(readFileSync(settings, "utf8")).toBe(before);
  expect(existsSync(join(box.home, ".claude/hooks"))).toBe(false);

  await box.run("integration install claude");
  const exact = { autoConvertLineEndings: false };
  expect([applyPatch("", patches[0], exact), applyPatch(before, patches[1], exact)]).toEqual(
    [SCRIPT, SETTINGS].map((file) => readFileSync(join(box.home, file), "utf8")),
  );
  expect((await box.run("integration uninstall claude --dry-run")).stdout).toContain(
    "+++ /dev/null",
  );
  expect(existsSync(join(box.home, SCRIPT))).toBe(true);
});

it("says why an integration is not current", async () => {
  const box = home();
  const claude = async () => lines((await box.run("integration status")).stdout)[2];
  const script = box.write(SCRIPT, "#!/bin/sh\n");
  expect(await claude()).toBe(`claude: outdated (legacy < v6) (${script})`);
  box.write(SCRIPT, "# NAGI_INTEGRATION_VERSION=3\n");
  expect(await claude()).toBe(`claude: outdated (v3 < v6) (${script})`);
  expect(await box.run("integration status --outdated-only")).toEqual({
    code: 0,
    stdout: "",
    stderr: expect.stringContaining("nagi integration install claude\n"),
  });

  box.write(SCRIPT, "# NAGI_INTEGRATION_VERSION=7\n");
  expect(await claude()).toBe(`claude: current (v7) (${script})`);
  expect((await box.run("integration install claude")).stdout).toContain("was marked v7");
  expect(await box.run("integration status --outdated-only")).toEqual({
    code: 0,
    stdout: "",
    stderr: "",
  });
  rmSync(join(box.home, SETTINGS));
  expect(await claude()).toContain("claude: broken (not set up in");
});

it("shows a table on a terminal, in colour unless NO_COLOR is set", async () => {
  const box = home();
  box.program("codex", "");
  const { text } = await box.onTerminal("integration status", { env: { NO_COLOR: "1" } });
  expect(lines(text)[0]).toMatch(/^AGENT +STATE FROM +ON PATH +STATUS +NEXT$/);
  expect(text).toMatch(
    /^codex +screen +yes +not installed +nagi integration install codex --create-dir$/m,
  );
  expect(text).not.toContain("\x1b");
  expect((await box.onTerminal("integration status")).text).toContain("\x1b[");
});

it.each([
  ["integration install mastracode cluade", "Did you mean claude?"],
  ["integration uninstall qoder", "Did you mean qodercli?"],
  ["integration install", "--recommended"],
  ["integration uninstall", "--all"],
  ["integration status --nope", "unknown option"],
])("exits 2 for `%s`, having done nothing", async (command, hint) => {
  const box = home();
  expect(await box.run(command)).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(hint),
  });
  expect(existsSync(join(box.home, ".mastracode"))).toBe(false);
});

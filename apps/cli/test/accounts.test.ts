import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { builtInAdapters } from "../src/registry.js";
import { sandbox } from "./harness.js";
import { withClaude } from "./with-claude.js";

const HOOK = "hooks/nagi-agent-state.sh";

const claudeLines = async (box, options) =>
  (await box.run("integration status", options)).stdout
    .replaceAll(box.home, "~")
    .match(/^claude.*/gm);

it("covers every profile and every directory that was installed into", async () => {
  const box = withClaude();
  const old = { env: { CLAUDE_CONFIG_DIR: ".claude-old" } };
  await box.run("integration install claude --create-dir", old);
  expect((await box.run("integration install --recommended")).code).toBe(0);
  const fromElsewhere = { cwd: join(box.home, "bin") };
  expect(await claudeLines(box, fromElsewhere)).toEqual([
    `claude: current (v6) (~/.claude/${HOOK})`,
    `claude [work]: current (v6) (~/.claude-work/${HOOK})`,
    `claude [~/.claude-old]: current (v6) (~/.claude-old/${HOOK})`,
  ]);
  const rows = JSON.parse((await box.run("integration status --json")).stdout);
  expect(rows).toHaveLength(builtInAdapters.length);
  expect(rows[2].accounts).toMatchObject([
    { profile: "work" },
    { configDir: `${box.home}/.claude-old` },
  ]);

  for (const directory of [".claude-work", ".claude-old"])
    box.write(`${directory}/settings.json`, "{}");
  const fixes = [
    "nagi integration install claude --profile work",
    `CLAUDE_CONFIG_DIR=${box.home}/.claude-old nagi integration install claude`,
  ];
  expect((await box.run("integration status --outdated-only")).stderr).toContain(fixes.join("; "));
  const doctor = await box.run("integration doctor claude");
  expect(doctor.code).toBe(1);
  for (const fix of fixes) expect(doctor.stdout).toContain(`Fix: Run \`${fix}\``);

  // The default directory is found although this shell selects another.
  const removed = await box.run("integration uninstall --all", old);
  expect(removed.stdout.trim().split("\n")).toEqual(
    Array(4).fill(expect.stringMatching(/^removed /)),
  );
  for (const directory of [".claude", ".claude-work", ".claude-old"]) {
    expect(existsSync(join(box.home, directory, HOOK)), directory).toBe(false);
  }
  expect(await claudeLines(box)).toHaveLength(2);
});

it("acts on one profile, and refuses one that is not there or is another agent's", async () => {
  const box = withClaude();
  expect((await box.run("completion --list profile")).stdout).toBe("work\n");
  await box.run("integration install --profile work --create-dir");
  expect((await box.run("integration status --profile work")).stdout).toMatch(
    /^claude \[work\]: current[^\n]*\n$/,
  );
  expect(existsSync(join(box.home, ".claude"))).toBe(false);
  expect((await box.run("integration doctor --profile work")).code).toBe(0);
  expect(await box.run("integration install codex --profile work")).toMatchObject({
    code: 2,
    stderr: "The profile work is for claude, not codex.\n",
  });
  expect(await box.run("integration uninstall --profile home")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no \[profiles\.home\]\. It has: work\.\n$/),
  });
  await box.run("integration uninstall --profile work");
  expect(existsSync(join(box.home, ".claude-work", HOOK))).toBe(false);
});

it("names a faulty profile with its line, and still shows the agents", async () => {
  const box = withClaude('[profiles.work]\nagent = "claud"');
  const status = await box.run("integration status");
  expect(status).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/line 4\): profiles\.work\.agent must be/),
  });
  expect((await box.run("integration doctor --json")).stdout).toContain("(line 4)");
  expect((await box.run("agent start a --profile work")).stderr).toContain("(line 4)");
});

describe.each([
  ["claude", "CLAUDE_CONFIG_DIR", ".claude", ["settings.json"]],
  ["claude", "CLAUDE_CONFIG_DIR", ".claude", ["settings.json", "hooks"]],
  ["kimi", "KIMI_CODE_HOME", ".kimi-code", ["config.toml"]],
])("two accounts of %s (%s, %s) that share %j", (id, variable, directory, shared) => {
  it("are both current, and an uninstall names the other", async () => {
    const box = sandbox();
    const second = { env: { [variable]: join(box.home, "my work") } };
    await box.run(`integration install ${id} --create-dir`);
    mkdirSync(second.env[variable]);
    for (const name of shared)
      symlinkSync(join(box.home, directory, name), join(box.home, "my work", name));
    const settings = () => readFileSync(join(box.home, directory, shared[0]), "utf8");
    const before = settings();

    await box.run(`integration install ${id}`, second);
    expect(settings()).toBe(before);
    const states = async () =>
      (await box.run("integration status")).stdout.match(new RegExp(`(?<=^${id}.*: )\\w+`, "gm"));
    expect(await states()).toEqual(["current", "current"]);

    const { stderr } = await box.run(`integration uninstall ${id}`, second);
    expect(stderr).toContain(
      `${box.home}/${directory} shares these files, and loses the integration too`,
    );
    await box.run(`integration install ${id}`);
    expect(await states()).toEqual(["current"]);
  });
});

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CONFIGS, homeWith } from "./config-homes.js";

const SCRIPT = "nagi-agent-state.sh";
const json = (text) => JSON.parse(text.replace("\uFEFF", ""));
const isOurs = (entry) => JSON.stringify(entry).includes(SCRIPT);
const without = (text, pattern) => text.replace(pattern, "");

/**
 * For each case, what is special about the installed files, and which files an uninstall
 * leaves different from the originals.
 */
const installs = {
  "claude/tabs-and-other-hooks": {
    check({ "settings.json": text }) {
      expect(json(text).hooks.SessionStart.map(isOurs)).toEqual([false, false, true]);
      expect(text).not.toMatch(/^\t* /m);
    },
  },
  "claude/bom-crlf": {
    check({ "settings.json": text }) {
      expect(text).toMatch(/^\uFEFF.*\r\n {4}"hooks": \{\r\n {8}"SessionStart".*\}$/s);
      expect(text).not.toMatch(/[^\r]\n/);
    },
  },
  "claude/empty-file": {
    check: (files) => expect(json(files["settings.json"]).hooks.SessionStart).toHaveLength(1),
    leaves: () => ({ "settings.json": "{}\n" }),
  },
  "claude/older-nagi": {
    status: "outdated",
    check({ "settings.json": text }) {
      const { SessionStart, ...others } = json(text).hooks;
      expect(SessionStart.map(isOurs)).toEqual([true]);
      expect(text).not.toMatch(/idle|blocked/);
      expect(others).toEqual({
        Stop: [
          { hooks: [{ command: "notify-send 'Turn finished'", type: "command" }], matcher: "*" },
        ],
      });
    },
    leaves: ({ "settings.json": text }) => ({
      "settings.json": without(
        without(text, / {4}"PermissionRequest".*?(?= {4}"Stop")/s),
        /.*nagi.*\n/,
      ),
      [`hooks/${SCRIPT}`]: undefined,
    }),
  },
  "codex/inline-features": {
    leaves: ({ "config.toml": text }) => ({
      "config.toml": text.replace("false }", "false, hooks = true }"),
      "hooks.json": "{}\n",
    }),
  },
  "codex/dotted-features": {
    leaves: ({ "config.toml": text }) => ({
      "config.toml": text.replace("notify =", "features.hooks = true\nnotify ="),
      "hooks.json": "{}\n",
    }),
  },
  "codex/codex-hooks-and-trusted-hook": {
    check: (files) =>
      expect(json(files["hooks.json"]).hooks.SessionStart.map(isOurs)).toEqual([false, true]),
    leaves: ({ "config.toml": text }) => ({
      "config.toml": without(text, /codex_hooks.*\n/g).replace("exec = true\n", "$&hooks = true\n"),
    }),
  },
  "copilot/comments-trailing-commas": {
    check: (files) => expect(files["settings.json"]).toMatch(/audit-session.*nagi-agent-state/s),
  },
  "droid/older-nagi-in-hooks-json": {
    check(files) {
      const settings = json(without(files["settings.json"], /(^| )\/\/ .*/gm));
      expect(settings.hooks.SessionStart.map(isOurs)).toEqual([true]);
      expect(files["hooks.json"]).not.toContain(SCRIPT);
    },
    leaves: ({ "hooks.json": text }) => ({
      "hooks.json": without(without(text, / {4}"SessionStart".*?\n {4}\],\n/s), /,\n.*nagi.*/),
    }),
  },
  "kimi/empty-hooks-array": {
    check: (files) =>
      expect(files["config.toml"]).toMatch(/^\[\[hooks\]\]\nevent = "SessionStart"/m),
    leaves: ({ "config.toml": text }) => ({ "config.toml": without(text, "hooks = []\n") }),
  },
  "kimi/older-nagi-markers-lost": {
    check({ "config.toml": text }) {
      expect(text.match(/event = "SessionStart"/g)).toHaveLength(1);
      expect(text.indexOf(SCRIPT)).toBeGreaterThan(text.indexOf("/dev/tty"));
    },
    leaves: ({ "config.toml": text }) => ({
      "config.toml": without(text, /\[\[hooks.*(?=# mine)/s),
    }),
  },
  "hermes/flow-list": {
    check: (files) =>
      expect(files["config.yaml"]).toContain('"team-notes", nagi-agent-state]  # order'),
  },
  "hermes/null-enabled": {
    check: (files) =>
      expect(files["config.yaml"]).toContain("cleanup\n        - nagi-agent-state\n    disabled:"),
  },
  "hermes/anchored-list": {
    check: (files) =>
      expect(files["config.yaml"]).toContain("  - team-notes\n  - nagi-agent-state\nx-backup"),
  },
  "cursor/one-line-no-version": {
    check({ "hooks.json": text }) {
      expect(json(text).hooks.sessionStart.map(isOurs)).toEqual([false, true]);
      expect(text.trimEnd()).not.toContain("\n");
    },
    leaves: ({ "hooks.json": text }) => ({ "hooks.json": text.replace("]}}", ']},"version":1}') }),
  },
  "mastracode/other-hooks": {
    check: (files) => expect(json(files["hooks.json"]).SessionStart.map(isOurs)).toEqual([true]),
  },
};

const refusals = {
  "claude/refuse-invalid-json": ["settings.json", " is not valid JSON (line 6): comma expected"],
  "codex/refuse-broken-toml": ["config.toml", " is not valid TOML (line 7)"],
  "qodercli/refuse-hooks-wrong-type": ["settings.json", ' (line 2): "hooks" is a list'],
};

test("every fixture has an expected result", () => {
  const cases = readdirSync(CONFIGS).flatMap((agent) =>
    readdirSync(join(CONFIGS, agent)).map((name) => `${agent}/${name}`),
  );
  expect(cases.sort()).toEqual(Object.keys({ ...installs, ...refusals }).sort());
});

describe("installs once, and uninstalls only its own entries:", () => {
  test.for(Object.entries(installs))("%s", async ([name, { status, check, leaves }]) => {
    const { adapter, context, files } = await homeWith(name);
    const original = files();
    expect((await adapter.status(context)).state).toBe(status ?? "not-installed");

    await adapter.install(context);
    const installed = files();
    check?.(installed);
    expect((await adapter.status(context)).state).toBe("current");
    expect((await adapter.install(context)).changed).toBe(false);
    expect(files()).toEqual(installed);

    await adapter.uninstall(context);
    expect(files()).toEqual({ ...original, ...leaves?.(original) });
  });
});

describe("refuses, and creates or changes nothing:", () => {
  test.for(Object.entries(refusals))("%s", async ([name, [file, fault]]) => {
    const { adapter, context, dir, files } = await homeWith(name);
    const original = files();
    await expect(adapter.install(context)).rejects.toThrow(join(dir, file) + fault);
    expect(files()).toEqual(original);
    expect(readdirSync(dir).sort()).toEqual(Object.keys(original).sort());
  });
});

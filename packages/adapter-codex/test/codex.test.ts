import { chmodSync } from "node:fs";
import { describeAdapter, readCapture, scratchHome } from "@nagi/adapter-testkit";
import { describe, expect, it } from "vitest";
import { installHook, WAYS } from "../../adapter-testkit/test/replay.js";
import codex from "../src/index.js";

describeAdapter(codex, {
  file: ".codex/nagi-agent-state.sh",
  resume: ["codex", "resume", "abc-123"],
  overrides: { CODEX_HOME: "moved/nagi-agent-state.sh" },
  userFiles: {
    ".codex/hooks.json":
      '{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"date"}]}]}}',
  },
});

const capture = readCapture(new URL("fixtures/events.jsonl", import.meta.url));

it.each(WAYS)("follows the pane's own session through a real run, by the %s", async (way) => {
  const hook = await installHook(codex, { way });
  const nested = capture[81].session_id;
  const changes = [];
  for (const [index, payload] of capture.entries()) {
    const env = payload.session_id === nested ? { CODEX_THREAD_ID: capture[75].session_id } : {};
    for (const { method, params } of await hook.fire(payload, env)) {
      expect(method).toBe("pane.report_agent_session");
      const id = params.agent_session_id.slice(-4);
      if (!changes.at(-1)?.endsWith(id))
        changes.push(`${index + 1} ${params.session_start_source} ${id}`);
    }
  }
  expect(changes).toEqual([
    "1 startup 7280",
    "37 startup 47df",
    "62 clear 9fbc",
    "66 resume 47df",
    "76 startup 92a2",
    "90 startup 2f6f",
    "94 startup d2d1",
  ]);
});

it("turns hooks on, and leaves config.toml alone on uninstall", async () => {
  const home = scratchHome({
    ".codex/config.toml": "codex_hooks = true\n[features]\nhooks = false # off\n",
  });
  await codex.install(home);
  await codex.uninstall(home);
  expect(home.read(".codex/config.toml")).toBe("[features]\nhooks = true # off\n");
});

it("asks for the user's trust until Codex has a record of it, and never writes one", async () => {
  const home = scratchHome({
    ".codex/hooks.json":
      '{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"date"}]}]}}',
  });
  expect((await codex.install(home)).warnings).toEqual([expect.stringContaining("trust it")]);
  const config = home.read(".codex/config.toml");
  expect(config).not.toContain("trust");
});

// Codex 0.177.3 gave these hashes, in its answer to `hooks/list`.
describe.each([
  [
    {},
    { timeout: 10 },
    "d576184bc113497b8050500289f96e2fcc53be868fafd59f5d22c1577ec19d9f",
    "44ffc73e8b288170740c5fd836c15f71f42dc351d07d064e48ba9578072eb3f5",
  ],
  [
    { matcher: "*" },
    {},
    "40d579f9e548489dada80e63439e437303e71d96d0a73947b51c0b965b016579",
    "569e0758b9139e8adaff706582b7510db1103ab585e895716c38554a054bd5df",
  ],
  [
    {},
    { statusMessage: "é Nagi" },
    "235831210fe224308d5282baca9aa34aa495f606889dce39afa67ce8b6e66bcd",
    "9730320075c0f35869bf75bb4139e32625df6f406114dc07e875a4af810dac9c",
  ],
])("the trust in an entry with %j and %j", (group, fields, startHash, promptHash) => {
  it("holds only for its own hash and position", async () => {
    const command = 'sh "$HOME/.codex/nagi-agent-state.sh"';
    const ours = { ...group, hooks: [{ type: "command", command, ...fields }] };
    const hooks = { SessionStart: [{ hooks: [] }, ours], UserPromptSubmit: [ours] };
    const home = scratchHome({ ".codex/hooks.json": JSON.stringify({ hooks }) });
    chmodSync(home.path(".codex/hooks.json"), 0o444);
    await codex.install(home);

    const record = (position, hash) =>
      `[hooks.state."${home.path(".codex/hooks.json")}:${position}"]\ntrusted_hash = "sha256:${hash}"\n`;
    const trust = async () => (await codex.diagnose(home)).find(({ check }) => check === "trust");
    const trustWith = (start) => {
      home.write({ ".codex/config.toml": record("user_prompt_submit:0:0", promptHash) + start });
      return trust();
    };
    const right = record("session_start:1:0", startHash);
    expect((await trustWith(right)).level).toBe("ok");
    expect((await trustWith(`${right}enabled = false`)).message).toContain("turned off");
    expect((await trustWith(record("session_start:0:0", startHash))).level).toBe("error");
    expect((await trustWith(record("session_start:1:0", promptHash))).level).toBe("warning");
    chmodSync(home.path(".codex/config.toml"), 0o444);
    expect((await trust()).fix).toContain(`:1:0".trusted_hash = "sha256:${startHash}"`);
  });
});

it("keeps the command that users have trusted", async () => {
  const home = scratchHome({}, "a home");
  const hook = await installHook(codex, { home });
  expect(hook.commands("SessionStart")).toEqual([
    `sh '${home.home}/.codex/nagi-agent-state.sh' session 2>/dev/null || cat >/dev/null`,
  ]);
});

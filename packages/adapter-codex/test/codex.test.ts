import {
  describeAdapter,
  installHook,
  readCapture,
  scratchHome,
  WAYS,
} from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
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

  const record = (position, more = "") =>
    `[hooks.state."${home.path(".codex/hooks.json")}:${position}"]\ntrusted_hash = "sha256:1"\n${more}`;
  const warningsWith = async (...records) => {
    home.write({ ".codex/config.toml": config + records.join("") });
    return (await codex.status(home)).warnings;
  };
  const prompt = record("user_prompt_submit:0:0");
  expect(await warningsWith(record("session_start:0:0"), prompt)).toHaveLength(1);
  expect(await warningsWith(record("session_start:1:0"), prompt)).toEqual([]);
  expect(await warningsWith(record("session_start:1:0", "enabled = false\n"), prompt)).toEqual([
    expect.stringContaining("turned off"),
  ]);
});

it("keeps the command that users have trusted", async () => {
  const home = scratchHome({}, "a home");
  const hook = await installHook(codex, { home });
  expect(hook.commands("SessionStart")).toEqual([
    `sh '${home.home}/.codex/nagi-agent-state.sh' session 2>/dev/null || cat >/dev/null`,
  ]);
});

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { ENGINES, sandbox } from "./harness.js";
import { becomes } from "./user.js";

const PROFILE = `[profiles.safe]
agent = "claude"
command = ["jail", "--token=s3cret-profile-argument", "claude", "--settings", '{"k":"s3cret-profile-flag"}']
env = { ANTHROPIC_AUTH_TOKEN = "s3cret-profile-variable", ANTHROPIC_BASE_URL = "https://u:s3cret-url@gw" }
`;

/** Each has a secret in every place where its agent can be given one. */
const TYPED = [
  `claude 's3cret prompt' --system-prompt s3cret --append-system-prompt=s3cret -n s3cret`,
  `claude --settings '{"k":"s3cret"}' --agents '{"s3cret":1}' --mcp-config '{"k":"s3cret"}'`,
  "claude --plugin-url 'https://h/p.zip?s3cret' --unknown s3cret --other=s3cret -zs3cret -- --s3cret",
  "ANTHROPIC_API_KEY=s3cret ANTHROPIC_BASE_URL='https://gw/?k=s3cret' OTHER=s3cret claude",
  "ANTHROPIC_CUSTOM_HEADERS='a: s3cret' ANTHROPIC_BASE_URL=https://s3cret@gw claude",
  "jail --token=s3cret claude",
  "codex -c model_providers.a.experimental_bearer_token=s3cret -c model_providers.a.base_url=http://u:s3cret@h",
  "pi --api-key s3cret -e https://s3cret@h/gate.git @s3cret.md",
  "cursor-agent -H 'a: s3cret' --api-key=s3cret",
  `OPENCODE_CONFIG_CONTENT='{"k":"s3cret"}' opencode --prompt s3cret`,
];
const STARTED = [
  "--env ANTHROPIC_API_KEY=s3cret --env OTHER=s3cret -- claude s3cret",
  "-- jail --token=s3cret claude",
  "--profile safe -- s3cret-prompt",
];

it.each(ENGINES)("writes no prompt, key or launcher's argument to disk (%s)", async (engine) => {
  const box = sandbox({ engine, config: PROFILE, env: { FROM_SERVER: "s3cret" } });
  box.write(".profile", "export FROM_FILE=s3cret; echo s3cret; echo s3cret >&2");
  box.program("jail", 'shift; "$@"; exit');
  for (const name of ["claude", "codex", "pi", "cursor-agent", "opencode"])
    box.program(name, "read _");
  await box.start();

  const panes = [];
  for (const line of TYPED) {
    panes.push(await box.openPane());
    await box.type(panes.at(-1), line);
  }
  for (const [index, words] of STARTED.entries()) {
    const caller = { env: { CLAUDE_CODE_OAUTH_TOKEN: "s3cret-caller" } };
    panes.push((await box.result(`agent start a${index} ${words}`, caller)).agent.pane_id);
  }
  for (const pane_id of panes) {
    await becomes(box, pane_id, { agent: expect.any(String) });
    const { agent } = await box.pane(pane_id);
    const report = { pane_id, agent, source: `nagi:${agent}`, agent_args: ["s3cret"] };
    await box.client.request("pane.report_agent_session", { ...report, agent_session_id: pane_id });
  }

  // The user's own two files are the only ones that may hold a secret.
  const leaks = () =>
    spawnSync("grep", ["-rl", "-D", "skip", "s3cret", "."], { cwd: box.home, encoding: "utf8" })
      .stdout.split("\n")
      .filter((file) => !["", "./.profile", "./.config/nagi/config.toml"].includes(file));
  expect(readFileSync(box.paths.sessionFile, "utf8").match(/"launch"/g)).toHaveLength(panes.length);
  expect(leaks()).toEqual([]);
  for (const step of ["server stop", "server start", "integration doctor claude", "server stop"]) {
    const { stdout, stderr } = await box.run(step);
    expect(stdout + stderr).not.toContain("s3cret");
    expect(leaks()).toEqual([]);
  }
  expect(readFileSync(box.paths.logFile, "utf8")).toContain("it ran behind jail");
});

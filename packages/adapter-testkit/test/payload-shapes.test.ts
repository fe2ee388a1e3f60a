// Imaginary agents whose hooks are unlike Claude Code's, through the installed script.
import { existsSync } from "node:fs";
import { commandHooks, defineAdapter, hookScript, hooksSwitch } from "@nagi/core";
import { describe, expect, it } from "vitest";
import { describeAdapter, installHook, scratchHome, WAYS } from "../src/index.js";

function acme(naming, options = {}) {
  const script = hookScript({
    path: "hooks/nagi-agent-state.sh",
    events: {
      ...naming,
      sessionId: ["context.root.id"],
      transcriptPath: "context.files.0",
      startSource: "context.why",
      foreign: [[{ field: "context.parent", present: true }], [{ field: "tty", present: false }]],
      rules: [
        { on: ["Start"], when: [{ field: "context.why", is: ["resume"] }], does: ["identify"] },
        { on: ["Start"], does: ["begin"] },
        { on: ["Prompt"], when: [{ env: "ACME_MODE", is: ["tui"] }], does: ["identify"] },
      ],
    },
  });
  return defineAdapter({
    id: "acme",
    displayName: "Acme",
    packageVersion: "1.0.0",
    authority: "session",
    process: { executables: ["acme"] },
    configDir: { default: "~/.acme" },
    changes: [script, commandHooks({ file: "hooks/nagi.json", script, ...options })],
    checks: [hooksSwitch("settings.json", "hooksConfig.enabled", { off: false })],
    resumeCommand: (conversation) => ["acme", "--resume", conversation],
  });
}

const expected = {
  file: ".acme/hooks/nagi-agent-state.sh",
  resume: ["acme", "--resume", "abc-123"],
};

describe.each([
  ["in a nested field", { eventField: "meta.event" }, {}],
  ["only in the registration", { eventFromRegistration: true }, { ownFile: true }],
])("an agent that names its event %s", (_, naming, options) => {
  const adapter = acme(naming, options);
  describeAdapter(adapter, expected);

  it.each(WAYS)("reports ids, paths and new conversations through the %s", async (way) => {
    const hook = await installHook(adapter, { way });
    const fire = async (event, context, env) => {
      const payload = { tty: 1, context: { root: { id: "r1" }, files: ["/t.jsonl"], ...context } };
      const named = naming.eventField ? { ...payload, meta: { event } } : payload;
      const reports = JSON.parse(JSON.stringify(await hook.fire(named, env, event)));
      return reports.map(({ params }) => params);
    };
    const session = {
      seq: expect.stringMatching(/^\d{19}$/),
      agent_session_id: "r1",
      agent_session_path: "/t.jsonl",
    };

    expect(await fire("Start", { why: "clear" })).toMatchObject([
      { ...session, agent_session_fresh: true, session_start_source: "clear" },
    ]);
    for (const [params] of [
      await fire("Start", { why: "resume" }),
      await fire("Prompt", {}, { ACME_MODE: "tui" }),
    ]) {
      expect(params).toMatchObject(session);
      expect(params.agent_session_fresh).toBeUndefined();
    }
    expect(await fire("Start", { parent: "r0" })).toEqual([]);
    expect(await fire("Start", { root: "r1" })).toEqual([]);
  });
});

describe("a hooks file of Nagi's own", () => {
  const adapter = acme({}, { ownFile: true, name: "nagi", matcher: { Start: "a|b" } });
  const file = ".acme/hooks/nagi.json";

  it("has the name, and a matcher for each event that has one", async () => {
    const home = scratchHome();
    await adapter.install({ ...home, createDir: true });
    const hooks = [{ type: "command", name: "nagi", command: expect.any(String) }];
    expect(JSON.parse(home.read(file))).toEqual({
      hooks: { Start: [{ matcher: "a|b", hooks }], Prompt: [{ hooks }] },
    });
    await adapter.uninstall(home);
    expect(existsSync(home.path(file))).toBe(false);
  });

  it.each(['{ "hooks": { "Stop": [{ "command": "mine" }] } }\n', "// Mine.\n{}\n"])(
    "stays once the user has put %j in it",
    async (text) => {
      const home = scratchHome({ [file]: text });
      await adapter.install(home);
      await adapter.uninstall(home);
      expect(home.read(file)).toBe(text);
    },
  );
});

it.each([
  [false, [expect.stringMatching(/"hooksConfig.enabled" in .* or set it to true/)]],
  [true, []],
])("a nested switch that is %s is judged", async (enabled, warnings) => {
  const home = scratchHome({ ".acme/settings.json": JSON.stringify({ hooksConfig: { enabled } }) });
  expect((await acme({}).install(home)).warnings).toEqual(warnings);
});

describeAdapter(
  defineAdapter({
    id: "drawn",
    displayName: "Drawn",
    packageVersion: "1.0.0",
    screenOnly: true,
    process: { executables: ["drawn"] },
    screen: [{ id: "busy", state: "working", contains: "esc to stop" }],
  }),
);

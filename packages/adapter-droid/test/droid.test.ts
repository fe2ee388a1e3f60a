import { describeAdapter, readCapture, scratchHome, summarise } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import { installHook, WAYS } from "../../adapter-testkit/test/replay.js";
import droid from "../src/index.js";

const mine = '[{ "hooks": [{ "type": "command", "command": "date" }] }]';

describeAdapter(droid, {
  file: ".factory/hooks/nagi-agent-state.sh",
  resume: ["droid", "--resume", "abc-123"],
  overrides: { FACTORY_HOME_OVERRIDE: "moved/.factory/hooks/nagi-agent-state.sh" },
  userFiles: {
    ".factory/settings.json": '// mine\n{ "diffMode": "unified" }\n',
    ".factory/hooks.json": `{ "SessionStart": ${mine} }\n`,
  },
});

const capture = readCapture(new URL("fixtures/events.jsonl", import.meta.url));

it.each(WAYS)("reports the session of a real run, and no child's, by the %s", async (way) => {
  const hook = await installHook(droid, { way });
  const steps = [];
  for (const payload of capture) steps.push(summarise(await hook.fire(payload)));
  expect(steps).toEqual([[`session ${capture[0].session_id}`], [], []]);
  expect(await hook.fire({ ...capture[0], session_id: "unknown" })).toEqual([]);
  expect(await hook.fire({ ...capture[0], calling_session_id: "parent" })).toEqual([]);
});

it.each([
  ["hooks.json", `{ "SessionStart": ${mine} }`, true],
  ["hooks.json", '{ "SessionStart": [] }', true],
  ["hooks/hooks.json", `{ "SessionStart": ${mine} }`, true],
  ["hooks.json", `{ "Stop": ${mine} }`, false],
  ["hooks.json", `{ "hooks": { "SessionStart": ${mine} } }`, false],
])("joins %s holding %s only if it would shadow settings.json", async (file, text, shadows) => {
  const home = scratchHome({ [`.factory/${file}`]: text });
  await droid.install(home);
  expect(home.read(`.factory/${file}`).includes("nagi-agent-state.sh")).toBe(shadows);
  expect(home.read(".factory/settings.json")).toContain("nagi-agent-state.sh");
  expect(await droid.status(home)).toMatchObject({ state: "current", warnings: [] });
});

it("removes an older Nagi's list from hooks.json, where it silences settings.json", async () => {
  const ours =
    '[{ "hooks": [{ "type": "command", "command": "sh ~/.factory/hooks/nagi-agent-state.sh" }] }]';
  const home = scratchHome({
    ".factory/hooks.json": `{ "Stop": ${mine}, "SessionStart": ${ours} }`,
  });
  await droid.install(home);
  expect(home.read(".factory/hooks.json")).toBe(`{ "Stop": ${mine} }`);
});

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { commandHooks, hookScript } from "@nagi/core";
import { runPlan } from "@nagi/core/host";
import { expect, it, onTestFinished } from "vitest";

const script = hookScript({
  path: "hook.sh",
  events: { sessionId: ["id"], rules: [{ on: ["Start", "Prompt"], does: ["identify"] }] },
});

/** The file that an install writes, as compact JSON with `LINE` for the command. */
async function install(options) {
  const dir = mkdtempSync(join(tmpdir(), "nagi-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const { files } = await runPlan({ dir, dryRun: true }, (plan) =>
    commandHooks({ script, ...options }).install(plan, { id: "a", displayName: "A", version: 1 }),
  );
  const [{ label, after }] = files;
  const hideLine = (key, value) => (key === "command" && script.owns(value) ? "LINE" : value);
  return { label, json: JSON.stringify(JSON.parse(after, hideLine)) };
}

it("registers every event under hooks, with no matcher or timeout", async () => {
  const groups = '[{"hooks":[{"type":"command","command":"LINE"}]}]';
  expect(await install({ file: "settings.json" })).toEqual({
    label: "settings",
    json: `{"hooks":{"Start":${groups},"Prompt":${groups}}}`,
  });
});

it("writes a matcher first and a timeout last, where and for the events that it is told", async () => {
  const options = { file: "config.json", matcher: "", timeout: 0, at: [], events: ["Start"] };
  expect(await install(options)).toEqual({
    label: "config",
    json: '{"Start":[{"matcher":"","hooks":[{"type":"command","command":"LINE","timeout":0}]}]}',
  });
});

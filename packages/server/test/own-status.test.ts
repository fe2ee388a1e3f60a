import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { overrule } from "../src/tracking/own-status.js";
import { scratchHost, standInAdapter } from "./server-harness.js";

const statusFile = {
  path: "status/{pid}.json",
  rules: ["working", "blocked", "idle"].map((state) => ({ when: { is: state }, state })),
  handover: { from: "movedTo", to: "job" },
};

/** A stand-in in mid-turn, under a viewer that hides its state. */
async function underViewer(config) {
  const host = scratchHost();
  host.configure(config);
  await host.start({ adapters: [standInAdapter("drawn", { statusFile })] });
  const { paneId, pid } = await host.agent("drawn");
  const fileOf = (owner) => join(host.directory("status"), `${owner}.json`);
  const says = (fields, owner = pid) => writeFileSync(fileOf(owner), JSON.stringify(fields));
  const becomes = (agent_status) => host.becomes(paneId, { agent_status });
  says({ is: "working" });
  await host.run(paneId, "show thinking");
  await becomes("working");
  await host.run(paneId, "show transcript");
  await host.shows(paneId, "transcript");
  return { host, paneId, pid, fileOf, says, becomes };
}

it("follows the agent's own status while the screen hides the state", async () => {
  const { host, paneId, says, becomes } = await underViewer();
  says({ is: "blocked" });
  await becomes("blocked");
  const { explain } = await host.call("agent.explain", { target: paneId });
  expect(explain.authority.reason).toContain("own status file");
  says({ is: "idle" });
  await becomes("done");
});

it("follows a conversation to the live process that has taken it over", async () => {
  const { says, becomes } = await underViewer();
  says({ job: "a", is: "idle" }, 2 ** 22 + 1);
  says({ job: "a", is: "blocked" }, process.pid);
  says({ movedTo: "a", is: "working" });
  await becomes("blocked");
});

it.each([
  ["is turned off", '[agents.drawn]\nstate_from = "screen"', () => undefined],
  ["is older than the agent", "", (file) => utimesSync(file, 1, 1)],
  ["is no JSON", "", (file) => writeFileSync(file, "{")],
])("goes by the screen alone when the file %s", async (_, config, spoil) => {
  const { host, paneId, pid, fileOf, becomes } = await underViewer(config);
  spoil(fileOf(pid));
  // The file last said that the agent is working, which would outlast this screen.
  await host.run(paneId, "show 'no rule fits this'");
  await becomes("done");
});

it.each([
  // Screen, whether it shows that outright, the agent's own status, the pane's status, the result.
  ["blocked", true, "idle", "working", undefined],
  ["blocked", false, "idle", "idle", "idle"],
  ["working", true, "idle", "working", undefined],
  ["working", true, "blocked", "working", "blocked"],
  ["idle", false, "working", "blocked", "working"],
  ["idle", false, "working", "idle", undefined],
  ["idle", false, "blocked", "idle", "blocked"],
])(
  "a screen that is %s (outright: %s), with a status of %s in a pane that is %s, gives %s",
  (state, visible, own, shown, result) => {
    expect(overrule({ state, visible }, own, shown)).toBe(result);
  },
);

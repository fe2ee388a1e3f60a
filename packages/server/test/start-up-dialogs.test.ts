import { expect, it } from "vitest";
import { model } from "./state-harness.js";

/** Each step is a screen, or a wait in milliseconds. */
it.each([
  ["idle", ["blocked", 60_000, "idle"]],
  ["idle", ["idle", 500, "blocked", 60_000, "idle"]],
  ["idle", ["blocked", "idle", 2000, "blocked", 60_000, "idle"]],
  ["done", ["blocked", "working", "idle"]],
  ["done", ["blocked", "idle", 1000, "working", "idle"]],
  ["done", ["working", "blocked", "idle"]],
  ["done", ["idle", 5000, "blocked", "idle"]],
])("a new agent is %s after %j", (status, steps) => {
  const pane = model();
  pane.start("drawn");
  for (const step of [...steps, 1000]) (typeof step === "number" ? pane.wait : pane.screen)(step);
  expect([pane.status, pane.state.unread]).toEqual([status, status === "done"]);
});

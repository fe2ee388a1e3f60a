import { readFileSync } from "node:fs";
import { installPlugin, outline, runPlugin } from "@nagi/adapter-testkit";
import { expect } from "vitest";

/** Plays OpenCode or a fork, which calls every export as a plugin. */
const script = `
  let hooks = [];
  // Long timers wait for a "timeouts" row, not for the clock.
  const timeouts = new Map();
  const { setTimeout: set, clearTimeout: clear } = globalThis;
  globalThis.setTimeout = (run, ms, ...args) => {
    const timer = set(run, ms < 10_000 ? ms : 1e9, ...args);
    if (ms >= 10_000) timeouts.set(timer, () => run(...args));
    return timer;
  };
  globalThis.clearTimeout = (timer) => (timeouts.delete(timer), clear(timer));
  return async ({ via, name, event, input, output = {} }) => {
    if (via === "init") hooks = await Promise.all(Object.values(plugin).map((create) => create({})));
    if (via === "timeouts") for (const run of timeouts.values()) run();
    for (const hook of hooks) {
      if (via === "event") hook.event?.({ event });
      if (via === "hook") await hook[name]?.(input, output);
      if (via === "dispose") await hook.dispose?.();
    }
  };`;

export const init = { via: "init" };
export const dispose = { via: "dispose" };
export const timeouts = { via: "timeouts" };
export const prompt = (sessionID) => ({ via: "hook", name: "chat.message", input: { sessionID } });
export const event = (type, properties) => ({ via: "event", event: { type, properties } });
export const status = (sessionID, type) => event("session.status", { sessionID, status: { type } });

export async function run(adapter, rows, host = {}) {
  return runPlugin({ path: await installPlugin(adapter), script, worker: true, ...host }, rows);
}

/** What was reported after each row. */
export async function said(adapter, rows, host = {}) {
  const { reports, output } = await run(adapter, rows, host);
  expect(output).toBe("");
  return reports.map(outline);
}

/** Replays a capture, a process per `init`. Each step lists `event: reports`. */
export async function replay(adapter, capture) {
  const steps = [];
  const processes = [];
  for (const line of readFileSync(capture, "utf8").trim().split("\n")) {
    const row = JSON.parse(line);
    if (row.via === "init") processes.push([]);
    if (row.step) steps.push([row.step]);
    else processes.at(-1).push({ row, step: steps.at(-1) });
  }
  for (const entries of processes) {
    const rows = entries.map(({ row }) => row);
    (await said(adapter, rows)).forEach((reports, index) => {
      const { row, step } = entries[index];
      if (reports) step.push(`${row.event?.type ?? row.name ?? row.via}: ${reports}`);
    });
  }
  return steps;
}

/** The scenario that was captured with both agents, given the ends of its three session ids. */
export function expectedSteps([first, second, third]) {
  const [working, idle] = ["chat.message: working", "session.status: idle"];
  const approval = ["permission.asked: blocked", "permission.replied: working"];
  return [
    ["start", "init: idle"],
    ["prompt", `session.created: new:${first}`, working, idle],
    ["approve", working, ...approval, idle],
    ["deny", working, ...approval, idle],
    ["question", working, "question.asked: blocked", "question.replied: working", idle],
    ["question-dismissed", working, "question.asked: blocked", "question.rejected: working", idle],
    ["interrupt", working, idle],
    ["interrupt-tool", working, ...approval, idle],
    ["provider-error-400", working, idle],
    ["provider-retry-500-then-interrupt", working, idle],
    ["subagent", working, ...approval, idle],
    ["compact", "session.status: working", idle],
    ["new-session"],
    ["prompt-in-new-session", `session.created: new:${second}`, working, idle],
    ["switch-session"],
    ["quit"],
    ["resume", "init: idle"],
    ["prompt-after-resume", `chat.message: new:${first} working`, idle],
    ["quit"],
    ["start", "init: idle"],
    ["two-approvals-at-once", `session.created: new:${third}`, working, ...approval, idle],
    ["model-server-down", working, idle],
    ["quit"],
  ];
}

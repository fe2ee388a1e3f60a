import { readFileSync } from "node:fs";
import { installPlugin, outline, runPlugin } from "@nagi/adapter-testkit";
import { expect } from "vitest";

/** Plays Pi or a fork: one factory call per `instance`, and awaited handlers. */
const script = (extraApi) => `
  const instances = new Map();
  const contextOf = (ctx) => ({
    ...ctx,
    isIdle: () => ctx.isIdle,
    sessionManager: { getSessionId: () => ctx.sessionId, getSessionFile: () => ctx.sessionFile },
  });
  // A timer set at the end of a run waits for \`runTimers\`, not for the clock.
  const timers = [];
  const { setTimeout: onClock } = globalThis;
  const held = (run) => (timers.push(run), onClock(() => {}, 0));
  return async ({ instance, event, data, ctx, runTimers }) => {
    if (!instances.has(instance)) {
      const handlers = [];
      const on = (name, handler) => handlers.push({ name, handler });
      instances.set(instance, handlers);
      plugin.default({ on, events: { on }, ...${JSON.stringify(extraApi)} });
    }
    globalThis.setTimeout = event === "agent_end" ? held : onClock;
    for (const { name, handler } of instances.get(instance)) {
      if (name !== event) continue;
      const result = await handler(data, ctx && contextOf(ctx));
      if (result !== undefined) console.log("a handler returned", result);
    }
    globalThis.setTimeout = onClock;
    if (runTimers) for (const run of timers.splice(0)) run();
  };`;

export const PI_API = {};
export const OMP_API = { zod: {}, logger: {} };

export const event = (name, data = {}, ctx = {}) => ({
  event: name,
  data,
  ctx: { mode: "tui", isIdle: true, sessionId: "id-0001", sessionFile: "/none/1.jsonl", ...ctx },
});

export async function run(adapter, api, events, env = undefined) {
  return runPlugin({ path: await installPlugin(adapter), script: script(api), env }, events);
}

/** What was reported after each event. */
export async function said(adapter, api, events) {
  const { reports, output } = await run(adapter, api, events);
  expect(output).toBe("");
  return reports.map(outline);
}

/** Replays a capture, a process per recorded pid. Each step lists `event: reports`. */
export async function replay(adapter, api, capture) {
  const steps = [];
  const processes = new Map();
  for (const line of readFileSync(capture, "utf8").trim().split("\n")) {
    const row = JSON.parse(line);
    if (row.step) steps.push([row.step]);
    else processes.set(row.pid, [...(processes.get(row.pid) ?? []), { row, step: steps.at(-1) }]);
  }
  for (const entries of processes.values()) {
    const events = entries.map(({ row }) => row);
    (await said(adapter, api, events)).forEach((reports, index) => {
      if (reports) entries[index].step.push(`${events[index].event}: ${reports}`);
    });
  }
  return steps;
}

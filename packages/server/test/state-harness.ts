import { advance, nextDeadline } from "../src/model/advance.js";
import { INITIAL_STATE } from "../src/model/tracked-state.js";

export const AGENTS = {
  hooked: { id: "hooked", author: "integration", prefer: "id" },
  filed: { id: "filed", author: "integration", prefer: "path", switchSources: ["new"] },
  drawn: { id: "drawn", author: "screen", prefer: "id", switchSources: ["clear", "resume"] },
};
export const ROOT = { kind: "root" };
export const NESTED = { kind: "nested" };

export const from = (agent, fields) => ({
  source: `nagi:${agent}`,
  agent,
  known: AGENTS[agent],
  origin: { kind: "unknown" },
  ...fields,
});

/** A pane with a clock of its own, which records each status that it announces. */
export function model() {
  let now = 0;
  const pane = {
    state: INITIAL_STATE,
    seen: [],
    send(event) {
      const { state, ignored, changes } = advance(pane.state, event, now, now);
      pane.state = state;
      pane.seen.push(...changes.flatMap(({ to }) => to?.status ?? []));
      return ignored;
    },
    wait(ms) {
      const end = now + ms;
      while ((nextDeadline(pane.state) ?? Infinity) <= end) {
        now = nextDeadline(pane.state);
        pane.send({ type: "tick" });
      }
      now = end;
    },
    start: (agent, pid = 10) => pane.send({ type: "foreground", job: { pid, agent } }),
    exit: () => pane.send({ type: "exit" }),
    screen: (state, visible = true) => pane.send({ type: "screen", state, visible }),
    report: (agent, state, more) => pane.send(from(agent, { type: "state", state, ...more })),
    conversation: (agent, conversationId, more) =>
      pane.send(from(agent, { type: "conversation", conversationId, ...more })),
    release: (agent, more) => pane.send(from(agent, { type: "release", ...more })),
    get status() {
      return pane.state.shown.status;
    },
    get id() {
      return pane.state.conversation?.id;
    },
  };
  return pane;
}

export const custom = { source: "custom:ci" };

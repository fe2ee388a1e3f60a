import { askingMethods } from "../src/api/asking-methods.js";
import { turnFacts } from "../src/model/turn.js";
import { notifier } from "../src/subscribers/notifications.js";
import { standInAdapter } from "./server-harness.js";
import { trackingAlone } from "./tracking-harness.js";

export const input = {
  dialogs: [
    {
      region: { last: 9 },
      option: "^(?:(?<mark>>)| ) (?<number>\\d)\\. ",
      truncated: { contains: "more lines" },
      keys: { pick: "arrows", deny: ["esc"] },
    },
  ],
  promptBoxes: [{ when: { contains: "at rest" }, region: { last: 1 }, omit: ["^at rest:"] }],
  commandPrefixes: ["!"],
};
const menu = { id: "menu", state: "idle", contains: "pick a model", modal: true };

const sender = { pane_id: "p1", source: "nagi:drawn", agent: "drawn" };

export const AT_REST = "at rest:";
export const dialog = (command) => `${command}\nallow it?\n> 1. Yes\n  2. Always\n  3. No`;

/**
 * An agent whose screen and transcript the test writes, and whose keyboard it reads.
 * @param overrides For its adapter.
 */
export async function playedAgent(overrides = {}) {
  const turns = [];
  const adapter = standInAdapter("drawn", {
    input,
    readTurns: async ({ count }) => structuredClone(turns.slice(-count)),
    readTopics: async () => [turns[0]?.prompt],
    ...overrides,
  });
  adapter.screen = [menu, ...adapter.screen];
  const { tracker, intake, clock, knowledge } = await trackingAlone([adapter]);
  const [typed, notifications] = [[], []];
  tracker.changes.subscribe(
    notifier(knowledge, "", (data) => notifications.push(data)).agentChanged,
  );

  let text = "";
  const agent = tracker.add("p1", "/");
  agent.watch({
    screen: {
      screen: async () => ({ text, title: "", progress: "" }),
      read: async () => text,
      setWorking: () => undefined,
    },
    keyboard: {
      type: async ({ text: pasted, keys }) => {
        typed.push(...(pasted ? [pasted] : []), ...keys);
        await played.reading;
      },
    },
  });
  const methods = askingMethods(() => ({ agent }), knowledge);

  const played = {
    agent,
    clock,
    knowledge,
    turns,
    typed,
    notifications,
    /** Typing takes until this resolves. */
    reading: undefined,
    facts: () => turnFacts(agent.state),
    /** Draws a screen, and lets this much time pass. */
    async show(screen, ms = 100) {
      text = screen;
      agent.output();
      await clock.advance(ms);
    },
    async start(pid = 10) {
      agent.dispatch({ type: "foreground", job: { pid, agent: "drawn" } });
      const params = { ...sender, agent_session_id: `s${pid}` };
      await intake.receive({ method: "pane.report_agent_session", params });
    },
    report: (state) =>
      intake.receive({ method: "pane.report_agent", params: { ...sender, state } }),
    quit: () => agent.dispatch({ type: "exit" }),
    async begin(prompt) {
      turns.push({ id: `t${turns.length}`, prompt });
      await played.show("thinking");
    },
    async end(ending, ms = 1000) {
      Object.assign(turns.at(-1), ending);
      await played.show(AT_REST, ms);
    },
    /** Makes a request. `result` or `error` appears on what it returns, once there is one. */
    async call(method, params, ms = 100) {
      const call = {};
      const client = {
        hold(cleanUp) {
          call.hangUp = cleanUp;
          return () => undefined;
        },
      };
      methods[method]({ target: "p1", ...params }, client).then(
        (result) => Object.assign(call, { result }),
        (error) => Object.assign(call, { error }),
      );
      await clock.advance(ms);
      return call;
    },
    ask: (prompt, more) => played.call("agent.ask", { text: prompt, ...more }),
    answer: (params, ms) => played.call("agent.answer", params, ms),
  };
  return played;
}

export async function restingAgent(overrides) {
  const played = await playedAgent(overrides);
  await played.start();
  await played.show(AT_REST, 1000);
  return played;
}

export const answered = (answer) => ({ answer, outcome: "answered" });

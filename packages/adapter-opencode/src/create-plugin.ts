/** The plugin of OpenCode and its forks, which differ only in name. */
import { isMainThread } from "node:worker_threads";
import { createReporter, neverThrow } from "@nagi/core/plugin";
import { launchedSession } from "./launched-session.js";
import { type BusEvent, followSessions } from "./sessions.js";
import type { Prompt } from "./turn.js";

/** The hooks that the plugin gives the agent. */
export interface Hooks {
  event?(input: { event: BusEvent }): Promise<void>;
  "chat.message"?(input: { sessionID: string }, prompt?: Prompt): Promise<void>;
  dispose?(): Promise<void>;
}

/** Commands whose conversations are not on this pane's screen: nested runs, servers and daemons. */
const HEADLESS_COMMANDS = new Set(["run", "serve", "web", "acp", "github", "daemon", "remote"]);

/** The agent calls the result once per project directory, and again after reloading its config. */
export function createPlugin(agent: string): () => Promise<Hooks> {
  const headless = isMainThread && process.argv.some((word) => HEADLESS_COMMANDS.has(word));
  const reporter = headless ? undefined : createReporter({ agent });
  if (!reporter) return async () => ({});

  const sessions = followSessions(reporter);
  const handle = neverThrow((input: { event: BusEvent }) => sessions.handle(input.event));
  const prompted = neverThrow((input: { sessionID: string }, prompt?: Prompt) =>
    sessions.prompted(input.sessionID, prompt),
  );
  let launched: Promise<string | undefined> | undefined;

  return async () => {
    // The full interface loads plugins in a worker. On the main thread this may be `--mini`, or a
    // command such as `models` that a tool runs mid-turn, so nothing is said before a conversation
    // acts.
    if (!isMainThread) {
      launched ??= launchedSession().catch(() => undefined);
      sessions.opened(await launched);
    }
    return {
      event: async (input) => handle(input),
      "chat.message": async (input, prompt) => prompted(input, prompt),
      // No release: this also fires when the config is reloaded. The server sees a real exit itself.
      dispose: () => reporter.flush(),
    };
  };
}

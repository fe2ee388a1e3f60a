/** The plugin of OpenCode and its forks, which differ only in name. */
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { isMainThread } from "node:worker_threads";
import { createReporter, neverThrow } from "@nagi/core/plugin";
import { type BusEvent, followSessions } from "./sessions.js";

/** The hooks that the plugin gives the agent. */
export interface Hooks {
  event?(input: { event: BusEvent }): Promise<void>;
  "chat.message"?(input: { sessionID: string }): Promise<void>;
  dispose?(): Promise<void>;
}

/** Commands whose sessions are not on this pane's screen: nested runs, servers and daemons. */
const HEADLESS_COMMANDS = new Set(["run", "serve", "web", "acp", "github", "daemon", "remote"]);

/**
 * The session named by `--session`, for which no event comes until the next prompt. The worker's
 * `process.argv` lacks the user's flags, so this needs `/proc`.
 */
function launchedSession(): string | undefined {
  try {
    const { values } = parseArgs({
      args: readFileSync("/proc/self/cmdline", "utf8").split("\0").slice(1),
      options: { session: { type: "string", short: "s" } },
      strict: false,
    });
    const forked = values.fork || values["cloud-fork"];
    return typeof values.session === "string" && !forked ? values.session : undefined;
  } catch {
    return undefined;
  }
}

/** The agent calls the result once per project directory, and again after reloading its config. */
export function createPlugin(agent: string): () => Promise<Hooks> {
  const headless = isMainThread && process.argv.some((word) => HEADLESS_COMMANDS.has(word));
  const reporter = headless ? undefined : createReporter({ agent });
  if (!reporter) return async () => ({});

  const sessions = followSessions(reporter);
  const handle = neverThrow((input: { event: BusEvent }) => sessions.handle(input.event));
  const prompted = neverThrow((input: { sessionID: string }) => sessions.prompted(input.sessionID));

  return async () => {
    // The full interface loads plugins in a worker. On the main thread this may be `--mini`, or a
    // command such as `models` that a tool runs mid-turn, so nothing is said before a session acts.
    if (!isMainThread) sessions.opened(launchedSession());
    return {
      event: async (input) => handle(input),
      "chat.message": async (input) => prompted(input),
      // No release: this also fires when the config is reloaded. The server sees a real exit itself.
      dispose: () => reporter.flush(),
    };
  };
}

import type {
  AgentState,
  Ancestor,
  ReportedTurn,
  ReportParams,
  SessionParams,
} from "@nagi/protocol";
import { findAddress } from "./address.js";
import { readAncestors } from "./ancestors.js";
import { createOutbox } from "./outbox.js";

export interface ReporterOptions {
  /** The adapter's id. Reports go out under the source `nagi:<agent>`. */
  agent: string;
  /** Where the pane's variables are read. Default: `process.env`. */
  env?: Readonly<Record<string, string | undefined>>;
  /**
   * The agent's arguments, if it overwrites its command line. The server picks from them the flags
   * that a resume repeats, and stores nothing else.
   */
  args?: readonly string[];
}

/** The agent's own reference to a conversation. */
export interface Session {
  id?: string;
  /** Absolute. */
  path?: string;
}

/** Why a conversation became the pane's. */
export type SessionStart = "startup" | "new" | "resume" | "fork" | "clear" | "compact";

/**
 * Tells the pane's server what an agent is doing. No method throws or prints. Reports arrive in
 * order; while the server is away, the newest ones are kept and retried in the background.
 */
export interface Reporter {
  /** Makes this the pane's conversation; later states carry it. An empty one is not reported. */
  session(session: Session, start: SessionStart): void;
  /** Reports a state, unless it repeats the last. `message` is cut to 200 characters. */
  state(state: AgentState, message?: string): void;
  /**
   * For an agent with no transcript that Nagi can read: the conversation's latest turn, or its title.
   * They go with the next state, even one that repeats the last, and with those after it.
   */
  describe(words: { turn?: ReportedTurn; topic?: string }): void;
  /** Gives up the pane's state because the agent is quitting, then flushes. */
  release(): Promise<void>;
  /** Waits for queued reports, for under a second. Await it before the process exits. */
  flush(): Promise<void>;
}

const MAX_MESSAGE_LENGTH = 200;
/** At six bytes for a character, the two still fit in one request. */
const MAX_TURN_LENGTH = { prompt: 10_000, answer: 150_000 };
/** Longer arguments could take a report past the size of a request. */
const MAX_ARGS_LENGTH = 100_000;
/** Kept on `globalThis`, which outlives a reload of the plugin's module. */
const LAST_SEQ = Symbol.for("nagi.reporter.seq");

/** Epoch microseconds, so that a restarted agent counts on from above its predecessor. */
function nextSeq(): number {
  const shared = globalThis as { [LAST_SEQ]?: number };
  shared[LAST_SEQ] = Math.max((shared[LAST_SEQ] ?? 0) + 1, Date.now() * 1000);
  return shared[LAST_SEQ];
}

function shorten(message: string | undefined, length = MAX_MESSAGE_LENGTH): string | undefined {
  // Messages come straight from agents' payloads, whatever their declared type.
  if (typeof message !== "string") return undefined;
  // Half of a surrogate pair would make a strict server refuse the whole report.
  return message.slice(0, length).replace(/\p{Surrogate}/gu, "");
}

function fitted({ prompt, answer, error, ...rest }: ReportedTurn): ReportedTurn {
  const cut = answer && answer.length > MAX_TURN_LENGTH.answer ? "\n[The rest is cut off.]" : "";
  return {
    ...rest,
    prompt: shorten(prompt, MAX_TURN_LENGTH.prompt),
    answer: answer && `${shorten(answer, MAX_TURN_LENGTH.answer)}${cut}`,
    error: shorten(error),
  };
}

/**
 * Returns the reporter for this process's pane. Outside a pane it is `undefined`, unless the user
 * has Nagi watch such agents.
 *
 * @example
 * const reporter = createReporter({ agent: "acme" });
 * if (!reporter) return;
 * acme.on("open", neverThrow(({ id }) => reporter.session({ id }, "startup")));
 * acme.on("turn", neverThrow(({ done }) => reporter.state(done ? "idle" : "working")));
 * acme.on("quit", () => reporter.release());
 */
export function createReporter({
  agent,
  env = process.env,
  args,
}: ReporterOptions): Reporter | undefined {
  const address = findAddress(env);
  if (!address) return undefined;

  const outbox = createOutbox(address.socketPath);
  const agent_args = args && args.join("").length <= MAX_ARGS_LENGTH ? [...args] : undefined;
  let ancestors: Ancestor[] | undefined;
  let session: SessionParams = {};
  let words: Parameters<Reporter["describe"]>[0] = {};
  let last: { state: AgentState; message: string | undefined } | undefined;

  const envelope = (): ReportParams => {
    ancestors ??= readAncestors();
    return { pane_id: address.paneId, source: `nagi:${agent}`, agent, seq: nextSeq(), ancestors };
  };

  return {
    session({ id, path }, start): void {
      session = { agent_session_id: id || undefined, agent_session_path: path || undefined };
      words = {};
      if (!id && !path) return;
      last = undefined;
      outbox.add({
        method: "pane.report_agent_session",
        params: { ...envelope(), ...session, session_start_source: start, agent_args },
      });
    },
    state(state, fullMessage): void {
      const message = shorten(fullMessage);
      if (last?.state === state && last.message === message) return;
      last = { state, message };
      const params = { ...envelope(), ...session, ...last, ...words };
      outbox.add({ method: "pane.report_agent", params });
    },
    describe({ turn, topic }): void {
      words = { turn: turn ? fitted(turn) : words.turn, topic: shorten(topic) ?? words.topic };
      last = undefined;
    },
    release(): Promise<void> {
      last = undefined;
      outbox.add({ method: "pane.release_agent", params: envelope() });
      return outbox.flush();
    },
    flush: outbox.flush,
  };
}

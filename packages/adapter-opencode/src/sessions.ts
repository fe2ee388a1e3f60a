import { type Reporter, trackActivity } from "@nagi/core/plugin";
import type { Prompt } from "./turn.js";
import { followWords, type Said, type Words } from "./words.js";

/** An event of the agent's bus, as far as Nagi reads it. */
export interface BusEvent {
  type: string;
  properties: Said & {
    sessionID?: string;
    status?: { type: string };
    /** Of a permission or question. Its reply calls it `requestID`. */
    id?: string;
    requestID?: string;
    permission?: string;
    questions?: { question?: string }[];
  };
}

/** Follows all sessions of one process, and reports them as one pane. */
export interface Sessions {
  /** The interface is up, showing this session if its command line named one. */
  opened(session: string | undefined): void;
  prompted(session: string, prompt?: Prompt): void;
  handle(event: BusEvent): void;
}

/** A prompt that no run follows (another plugin's `noReply` message) stops counting after this. */
const RUN_START_TIMEOUT_MS = 10_000;

export function followSessions(reporter: Reporter): Sessions {
  const activity = trackActivity(reporter);
  /** The parent of each session that an event has described; `undefined` for a root. */
  const parents = new Map<string, string | undefined>();
  /** Root sessions at work, with a timer while their run has yet to start. */
  const running = new Map<string, NodeJS.Timeout | undefined>();
  let current: string | undefined;
  let words: Words | undefined;

  /**
   * A resumed session acts before any event describes it. A subagent is resumed only while its
   * parent runs, so with nothing else running an unknown session is a root.
   */
  function isRoot(session: string): boolean {
    if (parents.has(session)) return parents.get(session) === undefined;
    return running.size === 0 || running.has(session);
  }

  function select(session: string): void {
    if (session === current) return;
    current = session;
    words = followWords(reporter, activity.report);
    // Some servers follow a switch only when it is called `new`.
    reporter.session({ id: session }, "new");
  }

  function begin(session: string, timer?: NodeJS.Timeout): void {
    const alreadyRunning = running.has(session);
    clearTimeout(running.get(session));
    running.set(session, timer);
    if (!alreadyRunning) select(session);
    activity.start(session);
  }

  function end(session: string): void {
    clearTimeout(running.get(session));
    running.delete(session);
    if (session === current) words?.ended();
    activity.finish(session);
  }

  function handle({ type, properties }: BusEvent): void {
    const { info, status, id, requestID, permission, questions } = properties;
    const session = properties.sessionID ?? info?.id;
    if (!session) return;
    if (session === current) words?.handle(type, properties);

    switch (type) {
      case "session.created":
        parents.set(session, info?.parentID);
        if (isRoot(session)) select(session);
        break;
      case "session.updated":
        parents.set(session, info?.parentID);
        break;
      case "session.status":
        // `busy`, `retry` and Kilo's `offline` all mean that the turn is still open.
        if (status?.type === "idle") end(session);
        else if (isRoot(session)) begin(session);
        break;
      case "session.idle":
      case "session.deleted":
        end(session);
        break;
      // A subagent's prompt blocks the pane like any other.
      case "permission.asked":
        activity.ask(id ?? session, { message: `Permission: ${permission}`, task: session });
        break;
      case "question.asked":
        activity.ask(id ?? session, { message: questions?.[0]?.question, task: session });
        break;
      case "permission.replied":
      case "question.replied":
      case "question.rejected":
        activity.answer(requestID ?? session);
        break;
    }
  }

  return {
    opened(session): void {
      if (session && !current) select(session);
      activity.report();
    },
    prompted(session, prompt = {}): void {
      if (!session || !isRoot(session)) return;
      select(session);
      words?.prompted(prompt);
      // A message queued behind a run must not start the timer that would end that run.
      if (running.has(session)) return;
      begin(session, setTimeout(end, RUN_START_TIMEOUT_MS, session).unref());
    },
    handle,
  };
}

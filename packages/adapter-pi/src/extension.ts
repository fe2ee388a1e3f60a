/** The part of the extension that Pi and its forks have in common. */
import {
  type Activity,
  createReporter,
  neverThrow,
  type SessionStart,
  trackActivity,
} from "@nagi/core/plugin";

/** What a handler gets as its second argument, as far as Nagi reads it. */
export interface ExtensionContext {
  /** `tui`, `print`, `json` or `rpc`. `hasUI` would not do: it is true for `rpc`. */
  mode?: string;
  isIdle(): boolean;
  sessionManager: {
    getSessionId(): string | undefined;
    getSessionFile(): string | undefined;
  };
}

/** The argument of an extension's factory, as far as Nagi uses it. */
export interface ExtensionApi {
  on<Event>(name: string, handler: (event: Event, context: ExtensionContext) => unknown): void;
  /** A bus between extensions. */
  events?: { on<Data>(channel: string, handler: (data: Data) => void): void };
}

export interface Extension {
  activity: Activity;
  /** Subscribes for the conversation on screen only: not for subagents or headless runs. */
  on<Event>(name: string, handler: (event: Event, context: ExtensionContext) => void): void;
  /** Reports the context's conversation, and its state as it stands. */
  enterSession(context: ExtensionContext, start: SessionStart): void;
}

export interface ExtensionOptions {
  agent: string;
  /** Its arguments, if it hides them from `ps`. */
  args?: readonly string[];
  /** Whether a `session_shutdown` with this reason ends the agent, not just this instance. */
  quits(reason: string | undefined): boolean;
}

/** The task that spans a prompt and all that follows from it. */
export const RUN = "run";

/** Pi and OMP load each other's extensions from a shared directory. Only OMP's API has these. */
export function hostIsOmp(api: ExtensionApi): boolean {
  return "zod" in api || "logger" in api;
}

/** Lets another extension say that it waits for the user: `nagi:blocked`, `{ active, label }`. */
function followBlockedChannel(api: ExtensionApi, activity: Activity): void {
  let open = 0;
  api.events?.on(
    "nagi:blocked",
    neverThrow(({ active, label }: { active?: boolean; label?: string }) => {
      open = Math.max(0, open + (active ? 1 : -1));
      if (active) activity.ask("extension", { message: label });
      else if (open === 0) activity.answer("extension");
    }),
  );
}

/** Call once per factory call, since subagents share the module. `undefined` with nowhere to report. */
export function createExtension(
  api: ExtensionApi,
  { agent, args, quits }: ExtensionOptions,
): Extension | undefined {
  const reporter = createReporter({ agent, args });
  if (!reporter) return undefined;
  let onScreen = false;
  // Timers and the bus can outlive this instance's conversation.
  const activity = trackActivity({
    state: (state, message) => onScreen && reporter.state(state, message),
  });

  followBlockedChannel(api, activity);
  api.on("session_shutdown", (event: { reason?: string } | undefined) => {
    if (!onScreen) return undefined;
    onScreen = false;
    // The host awaits this, which is the last chance to deliver what is queued.
    return quits(event?.reason) ? reporter.release() : reporter.flush();
  });

  return {
    activity,
    on<Event>(name: string, handler: (event: Event, context: ExtensionContext) => void): void {
      api.on(
        name,
        neverThrow((event: Event, context: ExtensionContext) => {
          if (name === "session_start") onScreen = context.mode === "tui";
          if (onScreen) handler(event, context);
        }),
      );
    },
    enterSession(context, start): void {
      const path = context.sessionManager.getSessionFile();
      // With `--no-session` there is an id but no file, so nothing could be resumed.
      reporter.session(path ? { id: context.sessionManager.getSessionId(), path } : {}, start);
      if (context.isIdle()) activity.finish(RUN);
      else activity.start(RUN);
    },
  };
}

import { existsSync } from "node:fs";
import { neverThrow, type SessionStart } from "@nagi/core/plugin";
import {
  createExtension,
  type ExtensionApi,
  type ExtensionContext,
  hostIsOmp,
  RUN,
} from "./extension.js";

const COMPACTION = "compaction";
const DIALOG = "dialog";
const IDLE_CHECK_MS = 250;

/**
 * Pi says `startup` even for `pi --session`, and some servers replace Pi's conversation only for
 * `new`, `resume` and `fork`. A fresh conversation has no file yet, which tells the first two
 * apart.
 */
function startOf(reason: string | undefined, context: ExtensionContext): SessionStart {
  if (reason === "new" || reason === "resume" || reason === "fork") return reason;
  return existsSync(context.sessionManager.getSessionFile() ?? "") ? "resume" : "new";
}

export default function nagiAgentState(api: ExtensionApi): void {
  if (hostIsOmp(api)) return;
  const extension = createExtension(api, {
    agent: "pi",
    // Pi overwrites its command line as it starts.
    args: process.argv.slice(2),
    quits: (reason) => reason === "quit",
  });
  if (!extension) return;
  const { activity, on, enterSession } = extension;
  const settle = (): void => {
    activity.finish(COMPACTION);
    activity.finish(RUN);
  };

  on("session_start", ({ reason }: { reason?: string }, context) =>
    enterSession(context, startOf(reason, context)),
  );
  on("agent_start", () => activity.start(RUN));
  on("agent_settled", settle);
  // `agent_end` also fires before each retry, but is the last event before Pi 0.80.4. So ask Pi.
  on("agent_end", (_, context) => {
    const settleIfIdle = neverThrow(() => context.isIdle() && settle());
    setTimeout(settleIfIdle, IDLE_CHECK_MS).unref();
  });

  on("session_before_compact", () => activity.start(COMPACTION));
  on("session_compact", () => activity.finish(COMPACTION));
  on("session_compact_failed", () => activity.finish(COMPACTION));

  // Nested dialogs come as one pair.
  on("ui_prompt_start", ({ title }: { title?: string }) =>
    activity.ask(DIALOG, { message: title }),
  );
  on("ui_prompt_end", () => activity.answer(DIALOG));
}

import { forgetSession, remember } from "./conversation.js";
import type { PaneEvent } from "./events.js";
import { applyClear, applyReport } from "./reports.js";
import { changeForeground, changeLaunch, endRun } from "./runs.js";
import { finished, isBusy, updateShown } from "./status.js";
import { FORGET_MS, type PaneState, type Shown } from "./tracked-state.js";

export interface Step {
  state: PaneState;
  /** Why a report was ignored. */
  ignored?: string;
  /** Each status to announce, in order. An agent passes through idle on its way out. */
  changes: Shown[];
}

/** The state model: the next state of a pane, given one event and the time. It has no effects. */
export function advance(before: PaneState, event: PaneEvent, now: number): Step {
  const draft = { ...before };
  const changes: Shown[] = [];
  const announce = (shown: Shown): void => {
    const last = changes.at(-1) ?? before.shown;
    if (shown.status !== last.status || shown.agent !== last.agent) changes.push(shown);
    draft.shown = shown;
  };
  let ignored: string | undefined;

  expire(draft, now);
  switch (event.type) {
    case "state":
    case "session":
      ignored = applyReport(draft, event, now);
      break;
    case "release":
      ignored = applyReport(draft, event, now);
      // No further step can follow, so an idle that was settling is final.
      if (!ignored && draft.settleAt !== undefined) announce(finished(draft));
      if (!ignored) draft.settleAt = undefined;
      break;
    case "clear":
      ignored = applyClear(draft, event);
      break;
    case "foreground":
      changeForeground(draft, event.job, now);
      break;
    case "launch":
      changeLaunch(draft, event.launch);
      break;
    case "renamed":
      draft.run &&= { ...draft.run, launch: event.launch };
      draft.session = event.session;
      break;
    case "exit":
      if (
        endRun(draft, now) &&
        draft.reporter?.known !== false &&
        draft.shown.agent !== undefined
      ) {
        if (isBusy(draft.shown.status)) announce(finished(draft));
        announce({ agent: draft.shown.agent, status: "idle" });
      }
      break;
    case "screen": {
      const changed = draft.screen?.state !== event.state;
      const newerThanReport = changed || (draft.screen?.newerThanReport ?? false);
      if (draft.run) draft.screen = { state: event.state, visible: event.visible, newerThanReport };
      break;
    }
    case "viewed":
      draft.viewed = event.viewed;
      break;
    case "restore":
      draft.session = event.session;
      draft.resuming = event.resuming;
      draft.pastSessions = remember(draft.pastSessions, event.session);
      break;
    case "resume-ended":
      if (event.failed) draft.forgetAt = undefined;
      else if (draft.resuming) draft.forgetAt = now + FORGET_MS;
      draft.resuming = false;
      break;
    case "dismiss-reporter":
      draft.reporter = undefined;
      break;
    case "tick":
      break;
  }
  updateShown(draft, before, now);
  announce(draft.shown);
  return { state: draft, ignored, changes };
}

/** When the state next changes by itself, and so needs a `tick`. */
export function nextDeadline({ settleAt, forgetAt, quietUntil }: PaneState): number | undefined {
  const first = Math.min(settleAt ?? Infinity, forgetAt ?? Infinity, quietUntil ?? Infinity);
  return first === Infinity ? undefined : first;
}

function expire(draft: PaneState, now: number): void {
  if (draft.forgetAt !== undefined && now >= draft.forgetAt) forgetSession(draft);
  if (draft.quietUntil !== undefined && now >= draft.quietUntil) draft.quietUntil = undefined;
}

import { type VisibleMetadata, visibleMetadata } from "./metadata.js";
import { officialSource, type Shown, type TrackedState } from "./tracked-state.js";
import { turnFacts } from "./turn.js";

/** What one event changed. Subscribers act on these, and never compare states themselves. */
export type AgentChange =
  /** Another agent is shown, or none. */
  | { type: "identity" }
  /** A step from one status to the next. If both are the same, metadata has changed its wording. */
  | { type: "status"; from: Shown; to: Shown }
  /** Anything that clients can see. */
  | { type: "details" }
  /** What would be resumed. */
  | { type: "conversation" }
  /** Whether the user has yet to look, or how the last turn ended. */
  | { type: "attention" }
  /** Where the shell is. */
  | { type: "directory" }
  /** Another agent process runs, or none. */
  | { type: "run" }
  /** What a later server needs to tell the processes by. */
  | { type: "processes" }
  /** What a later server needs to carry on with the status. */
  | { type: "evidence" };

/** The metadata that applies while this agent is shown. */
export function presentation(state: TrackedState, agent = state.shown.agent): VisibleMetadata {
  const { metadata, reporter, conversation } = state;
  if (metadata.writes === 0) return {};
  const sources = [reporter?.source, conversation && officialSource(conversation.agent)];
  return visibleMetadata(metadata, agent, sources);
}

/** @param steps Each status that the agent passed through, in order. */
export function changesBetween(
  before: TrackedState,
  after: TrackedState,
  steps: readonly Shown[],
): AgentChange[] {
  const differs = (read: (state: TrackedState) => unknown): boolean => read(before) !== read(after);
  const reworded = differs((state) => JSON.stringify({ ...presentation(state), tokens: null }));
  const statuses = (steps.length === 0 && reworded ? [after.shown] : steps).map(
    (to, index) => ({ type: "status", from: steps[index - 1] ?? before.shown, to }) as const,
  );
  const conversation = differs((state) => state.conversation);
  const directory = differs(({ facts }) => facts.cwd);
  const reported =
    statuses.length > 0 ||
    conversation ||
    differs(({ run }) => run?.launch) ||
    differs(({ forgetAt }) => forgetAt) ||
    differs(({ reporter }) => reporter?.message);
  const attention = differs(({ unread }) => unread) || differs(({ turn }) => turn?.outcome);
  const observed =
    directory ||
    attention ||
    differs((state) => JSON.stringify(turnFacts(state))) ||
    differs(({ dialog }) => dialog?.answerable) ||
    differs(({ topic }) => topic) ||
    differs(({ facts }) => facts.repo) ||
    differs(({ facts }) => facts.branch) ||
    differs((state) => JSON.stringify(presentation(state).tokens)) ||
    differs(({ facts }) => facts.foregroundCwd) ||
    differs(({ facts }) => facts.missingDirectory) ||
    differs(({ facts }) => facts.resumeFault) ||
    // A spinner or a clock in a title is not worth an event.
    differs(({ facts }) => facts.terminalTitle?.replace(/\P{L}/gu, "") ?? "");
  const others = {
    details: reported || observed,
    conversation,
    attention,
    directory,
    run: differs(({ run }) => run?.pid),
    processes:
      differs(({ facts }) => facts.started) ||
      differs(({ facts }) => Object.keys(facts.startTimes).length > 0),
    evidence: reported || differs(({ reporter }) => reporter?.state),
  };
  const types = Object.keys(others) as (keyof typeof others)[];
  return [
    ...(differs(({ shown }) => shown.agent) ? [{ type: "identity" } as const] : []),
    ...statuses,
    ...types.filter((type) => others[type]).map((type) => ({ type })),
  ];
}

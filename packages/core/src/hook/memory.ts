import type { AgentState, Report, ReportParams } from "@nagi/protocol";
import type { Effect } from "../schemas/events.js";
import { identifies } from "./event-table.js";
import type { HookEvent } from "./read-event.js";

const KEPT_SESSIONS = 4;
const KEPT_TURNS = 8;
const KEPT_PROMPTS = 64;

/** What one conversation has under way. */
interface Progress {
  session: string;
  working: boolean;
  subagents: number;
  prompts: readonly string[];
  turn?: string;
  /** Events of these turns that arrive late are ignored. */
  endedTurns: readonly string[];
}

/**
 * What a pane's earlier events left behind, by conversation, the last heard from at the end.
 * A nested run shares the pane, and must not disturb the count of the agent that started it.
 */
export type HookMemory = readonly Progress[];

/** What to tell the server. */
export interface Outcome {
  session?: string;
  transcript?: string;
  startSource?: string;
  identify: boolean;
  /** The conversation cannot be resumed yet. */
  fresh?: boolean;
  state?: AgentState;
  release: boolean;
}

function endTurn(progress: Progress, { turn }: HookEvent, working: boolean): Progress {
  const endedTurns = turn ? [...progress.endedTurns, turn].slice(-KEPT_TURNS) : progress.endedTurns;
  return { session: progress.session, working, subagents: 0, prompts: [], endedTurns };
}

function apply(progress: Progress, effect: Effect, event: HookEvent): Progress {
  const { subagents, prompts } = progress;
  const prompt = event.prompt ?? "";
  const others = prompts.filter((open) => open !== prompt);
  const turn = event.turn ?? progress.turn;
  switch (effect) {
    case "work":
      return { ...progress, working: true, turn, prompts: turn === progress.turn ? prompts : [] };
    case "finish":
      return subagents > 0 ? progress : endTurn(progress, event, false);
    case "fail":
      return subagents > 0 ? apply(progress, "leave", event) : endTurn(progress, event, false);
    case "abort":
      return endTurn(progress, event, false);
    case "continue":
      return endTurn(progress, event, true);
    case "ask":
      return {
        ...progress,
        working: true,
        turn,
        prompts: [...others, prompt].slice(-KEPT_PROMPTS),
      };
    case "answer":
      return { ...progress, prompts: others };
    case "enter":
      return { ...progress, working: true, subagents: subagents + 1 };
    case "leave":
      return { ...progress, subagents: Math.max(0, subagents - 1) };
    case "identify":
    case "begin":
    case "release":
      return progress;
  }
}

function isLate({ turn, endedTurns }: Progress, event: HookEvent): boolean {
  if (!event.turn) return false;
  const nextHasBegun = turn !== undefined && turn !== event.turn;
  // The user can still stop a turn that ended with the promise of another.
  if (event.does.includes("abort")) return nextHasBegun;
  return endedTurns.includes(event.turn) || (nextHasBegun && event.does.includes("finish"));
}

/** The one interpreter of event tables: the hook script and the server both run it. */
export function advance(memory: HookMemory, event: HookEvent): [HookMemory, Outcome] {
  const session = event.session ?? "";
  const others = memory.filter((progress) => progress.session !== session);
  const outcome: Outcome = {
    session: event.staleSession ? undefined : event.session,
    startSource: event.startSource,
    transcript: event.staleSession ? undefined : event.transcript,
    identify: event.does.some(identifies),
    fresh: event.does.includes("begin") || undefined,
    release: false,
  };
  if (event.does.includes("release")) {
    const isNewest = (memory.at(-1)?.session ?? session) === session;
    return isNewest ? [[], { ...outcome, release: true }] : [others, outcome];
  }

  const hasState = !event.does.every(identifies);
  const before = memory.find((progress) => progress.session === session) ?? {
    session,
    // An answer or a subagent's end as the first event means that we joined in mid-turn.
    working: hasState,
    subagents: 0,
    prompts: [],
    endedTurns: [],
  };
  if (isLate(before, event)) return [memory, outcome];
  const after = event.does.reduce((progress, effect) => apply(progress, effect, event), before);
  const state = after.prompts.length > 0 ? "blocked" : after.working ? "working" : "idle";
  return [[...others, after].slice(-KEPT_SESSIONS), hasState ? { ...outcome, state } : outcome];
}

/** Whether forgetting this could give a wrong state later. */
export function isMidTurn(memory: HookMemory): boolean {
  return memory.some(({ subagents, prompts }) => subagents > 0 || prompts.length > 0);
}

/** The requests for an outcome. They take `seq` and the number after it. */
export function toReports(outcome: Outcome, sender: ReportParams & { seq: bigint }): Report[] {
  const params = {
    ...sender,
    agent_session_id: outcome.session,
    ...(outcome.session && outcome.transcript && { agent_session_path: outcome.transcript }),
  };
  const next = { ...params, seq: sender.seq + 1n };
  const reports: Report[] = [];
  if (outcome.identify && outcome.session) {
    reports.push({
      method: "pane.report_agent_session",
      params: {
        ...params,
        session_start_source: outcome.startSource,
        ...(outcome.fresh && { agent_session_fresh: true }),
      },
    });
  }
  if (outcome.state) {
    reports.push({ method: "pane.report_agent", params: { ...next, state: outcome.state } });
  }
  if (outcome.release) reports.push({ method: "pane.release_agent", params: next });
  return reports;
}

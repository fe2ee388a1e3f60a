import type { Turn } from "@nagi/core";
import { authorship, isBusy } from "../../model/status.js";
import { oneLine } from "../../support/plain-text.js";
import { readTurns, whyUnreadable } from "../transcript.js";
import { ROW_MS } from "../turn-watch.js";
import { type Ending, type Exchange, LEFT } from "./exchange.js";

/** How long a prompt may take to begin a turn. One of the agent's own commands may begin none. */
const BEGIN_MS = { prompt: 20_000, command: 2000 };
/** How far back a turn is looked for, in case the user has queued others behind it. */
const QUEUED_TURNS = 8;
/** While the agent works, a turn ends without an event only if another is queued behind it. */
const BUSY_MS = 1000;

/** What tells one turn from those before and after it. */
export interface AwaitedTurn {
  /** The prompt that was typed. Without one, it is the turn that runs, or else the next. */
  prompt?: string;
  /** The last turn in the record before anything was typed. */
  last: Turn | undefined;
  /** How many turns had begun by then. */
  turnCount: number;
  /** The prompt was seen in the box, and Enter emptied that. */
  taken?: boolean;
}

/** Such as `/compact`, but not a path or a comment in code. */
export function isCommand({ prompt = "" }: AwaitedTurn): boolean {
  return /^\/[\p{L}\p{N}_:-]+(\s|$)/u.test(prompt);
}

export async function turnAfterNow(exchange: Exchange, prompt?: string): Promise<AwaitedTurn> {
  const { turnCount } = exchange.agent.state;
  return { prompt, turnCount, last: (await read(exchange, 1))?.at(-1) };
}

function read({ agent, knowledge }: Exchange, count: number): Promise<Turn[] | undefined> {
  return readTurns(agent.state, knowledge, count).catch(() => undefined);
}

/** Waits for the turn that a prompt begins. @returns How it ended, if none began. */
export async function awaitBeginning(
  exchange: Exchange,
  awaited: AwaitedTurn,
): Promise<Ending | undefined> {
  const { agent } = exchange;
  const end = exchange.now + BEGIN_MS[isCommand(awaited) ? "command" : "prompt"];
  let recorded: Turn | undefined;
  for (; exchange.now < end; await exchange.pause()) {
    if (agent.state.turnCount > awaited.turnCount) return undefined;
    if (exchange.left) return LEFT;
    if (awaited.last || agent.state.confirmed) recorded = (await findTurn(exchange, awaited))?.turn;
    if (recorded?.outcome) {
      // A short turn may be over before its spinner is drawn. Its end is news all the same.
      const { state } = agent;
      if (state.turnCount === awaited.turnCount && authorship(state).author === "screen")
        agent.dispatch({ type: "missed-turn" });
      return undefined;
    }
  }
  if (recorded) return undefined;
  const screen = await agent.styledScreen();
  const detector = exchange.entry?.detector;
  // On a crowded machine, a plugin's report can be far behind the agent's screen.
  if (screen && detector?.classify(screen).state === "working")
    return awaitBeginning(exchange, awaited);
  const box = screen && detector?.promptBox(screen);
  const reason = `${exchange.name} began no turn`;
  if (box !== "empty") return { outcome: "blocked", reason: `${reason}, and waits for you` };
  if (awaited.taken && !isCommand(awaited) && !(await read(exchange, 1))) {
    // With no record, that is the only sign of a turn that was over between two looks at the screen.
    agent.dispatch({ type: "missed-turn" });
    return undefined;
  }
  return { outcome: isCommand(awaited) ? "answered" : "failed", reason };
}

/** Waits for the end of a turn that has begun. An answer that it returns counts as read. */
export async function awaitEnd(exchange: Exchange, awaited: AwaitedTurn): Promise<Ending> {
  const { agent } = exchange;
  const atWork = (): boolean => isBusy(authorship(agent.state).state);
  let restsSince: number | undefined;
  for (;;) {
    const blockage = await exchange.blockage();
    const [left, wasAtWork] = [exchange.left, atWork()];
    const settled = !isBusy(agent.state.shown.status);
    // An added adapter can take seconds to read, and gives the record as it was at the start.
    const readAt = exchange.now;
    const found = await findTurn(exchange, awaited);
    const { turn, followed } = found ?? {};
    const { answer, outcome, error } = turn ?? {};
    exchange.signal.throwIfAborted();
    // The record and the state must agree, since an agent may go on after what looks like an end.
    const rests = !wasAtWork && !atWork() && !blockage;
    if (outcome === "answered" && (rests || followed)) {
      if (!followed) agent.dispatch({ type: "mark", unread: false, ended: true });
      return { outcome, answer };
    }
    if (outcome && (followed || left || (rests && settled))) {
      return { outcome, answer, reason: oneLine(error) ?? `the turn ended as ${outcome}` };
    }
    if (left) return { ...LEFT, answer };
    if (blockage) return { ...blockage, answer };

    restsSince = rests && settled ? (restsSince ?? exchange.now) : undefined;
    // A hook that names the conversation may be later than the turn's end.
    const mayCome = found !== undefined || !agent.state.confirmed;
    if (restsSince !== undefined && (!mayCome || readAt >= restsSince + ROW_MS.limit)) {
      if (turn)
        return { outcome: "interrupted", answer, reason: "the turn stopped before its end" };
      const reason = found
        ? `${exchange.name} recorded no answer`
        : whyUnreadable(agent.state, exchange.knowledge);
      return { outcome: "answered", reason };
    }
    const workEnds = (): boolean => !atWork() || agent.state.shown.status === "blocked";
    await (wasAtWork ? exchange.until(workEnds, BUSY_MS) : exchange.pause());
  }
}

/** Looks for the turn in the agent's record. @returns Nothing if there is no record. */
async function findTurn(
  exchange: Exchange,
  { prompt, last }: AwaitedTurn,
): Promise<{ turn?: Turn; followed?: boolean } | undefined> {
  const runs = prompt === undefined && last !== undefined && last.outcome === undefined;
  const fits = (turn: Turn): boolean =>
    runs ? turn.id === last.id : turn.id !== last?.id && holdsPrompt(turn, prompt);
  const newest = await read(exchange, 1);
  if (!newest) return undefined;
  const [turn] = newest;
  if (!turn || fits(turn)) return { turn };
  if (turn.id === last?.id) return {};

  const turns = (await read(exchange, QUEUED_TURNS)) ?? [];
  const lastAt = turns.findIndex(({ id }) => id === last?.id);
  const later = turns.slice(runs ? Math.max(0, lastAt) : lastAt + 1);
  // An agent may record a prompt in other words, as it does for a skill or a template.
  const mine = later.find(fits) ?? (lastAt === -1 ? later.at(-1) : later[0]);
  return { turn: mine, followed: mine !== later.at(-1) };
}

/** Agents trim a prompt, and may wrap a long one in tags of their own. */
function holdsPrompt(turn: Turn, prompt = ""): boolean {
  const squeezed = (text: string): string => text.replace(/\s/g, "");
  return squeezed(turn.prompt ?? "").includes(squeezed(prompt));
}

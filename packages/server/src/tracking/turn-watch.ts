import type { Turn } from "@nagi/core";
import { authorship, isBusy } from "../model/status.js";
import type { TrackedState } from "../model/tracked-state.js";
import { oneLine } from "../support/plain-text.js";
import { Reading } from "./reading.js";
import type { Knowledge } from "./senses.js";
import type { StateHolder } from "./state-holder.js";
import { readTurns, transcriptOf } from "./transcript.js";

/** A row can land a while after its turn has begun or ended, so it is looked for this long. */
export const ROW_MS = { firstPause: 60, limit: 2000 };
/** On a crowded machine, the row that ends a turn can take this much longer. */
const LAST_ROW_MS = 10_000;
/** An agent asks its model for a title, which may come after a short first turn. */
const TITLE_MS = 3000;

/** The parts of the state whose change is a reason to read. */
function occasionOf(state: TrackedState): unknown[] {
  const { turnCount, conversation, confirmed, reportedTurns } = state;
  const { id, path } = conversation ?? {};
  return [turnCount, isBusy(authorship(state).state), id, path, confirmed, reportedTurns];
}

/** Reads an agent's last turn and its topic when a turn begins or ends, and at no other time. */
export class TurnWatch {
  readonly #turn: Reading;
  readonly #topic: Reading;
  #occasion: unknown[] = [];
  #turnCount = 0;
  #lookUntil = -Infinity;
  /** It doubles with each look that finds nothing new. */
  #pause = ROW_MS.firstPause;
  #titleAt = -Infinity;
  /** The last record that was taken, and the last one before the present turn began. */
  #taken: Turn | undefined;
  #earlier: Turn | undefined;

  constructor(
    private readonly agent: StateHolder,
    private readonly knowledge: Knowledge,
  ) {
    this.#turn = new Reading(agent, "transcript", knowledge.log, () => this.#readTurn());
    this.#topic = new Reading(agent, "transcript", knowledge.log, () => this.#readTopic());
  }

  stateChanged(): void {
    const { state, clock } = this.agent;
    const occasion = occasionOf(state);
    if (occasion.every((part, index) => part === this.#occasion[index])) return;
    this.#occasion = occasion;
    if (state.turnCount !== this.#turnCount) this.#earlier = this.#taken;
    this.#turnCount = state.turnCount;
    if (!state.conversation && !state.reportedTurns) return;
    const now = clock.now();
    // Before the first turn, no row is on its way.
    this.#lookUntil = state.turnCount > 0 ? now + ROW_MS.limit : now;
    this.#pause = ROW_MS.firstPause;
    this.#titleAt = state.turnCount > 0 ? now + TITLE_MS : now;
    this.#turn.dueBy(now);
    this.#topic.dueBy(now);
  }

  stop(): void {
    this.#turn.stop();
    this.#topic.stop();
  }

  async #readTurn(): Promise<void> {
    const { agent } = this;
    const occasion = this.#occasion;
    // A slow reading gives the record as it was at its start.
    const readAt = agent.clock.now();
    // An added adapter that fails gives no facts, like a transcript that cannot be read.
    const turns = await readTurns(agent.state, this.knowledge, 1).catch(() => undefined);
    if (!turns || occasion !== this.#occasion || !agent.watched) return;
    const [turn] = turns;
    const now = agent.clock.now();
    const busy = isBusy(authorship(agent.state).state);
    const stale = !turn || (turn.id === this.#earlier?.id && sameEnd(turn, this.#earlier));
    // The record is behind if its turn has ended while the agent works, or the other way round.
    const behind = stale || busy === (turn.outcome !== undefined);
    const again = behind && readAt < this.#lookUntil;
    if (again) this.#turn.dueBy(Math.min(now + this.#pause, this.#lookUntil));
    else if (!busy && turn && !turn.outcome && readAt < this.#lookUntil + LAST_ROW_MS)
      this.#turn.dueBy(now + this.#pause);
    this.#pause *= 2;
    // After work that left no record, such as a compaction, the turn before it is the last one.
    const isLast = !again && !busy && agent.state.turn?.outcome !== "exited";
    if (!turn || (behind && turn.outcome && !isLast)) return;
    this.#taken = turn;
    agent.dispatch({ type: "turn", turn });
    if (agent.state.topic === undefined) this.#topic.dueBy(now);
  }

  async #readTopic(): Promise<void> {
    const { agent } = this;
    const occasion = this.#occasion;
    const transcript = transcriptOf(agent.state, this.knowledge);
    if (!transcript) return;
    const { adapter, conversation, env } = transcript;
    const request = { conversations: [conversation], env };
    const topics = await adapter.readTopics?.(request).catch(() => undefined);
    if (!topics || occasion !== this.#occasion || !agent.watched) return;
    const topic = oneLine(topics[0]);
    if (topic && topic !== agent.state.topic) agent.dispatch({ type: "topic", topic });
    if (agent.clock.now() < this.#titleAt) this.#topic.dueBy(this.#titleAt);
  }
}

function sameEnd(turn: Turn, other: Turn | undefined): boolean {
  return turn.outcome === other?.outcome && turn.answer === other?.answer;
}

import type { AgentState } from "@nagi/protocol";
import { isBusy } from "../model/status.js";
import { officialSource, type Run } from "../model/tracked-state.js";
import { oneLine } from "../support/plain-text.js";
import { Reading } from "./reading.js";
import type { Knowledge, OwnWord, StatusSource } from "./senses.js";
import type { StateHolder } from "./state-holder.js";

/** An agent counts itself busy for a moment with a command that is no turn, and a file is empty for a moment. */
const DOUBT_MS = 300;
/** A source that cannot tell of its changes is asked often while its agent is new or at work. */
const POLL_MS = { afterChange: 20, often: 400, seldom: 5000 };
const NEW_MS = 15_000;

/**
 * Follows the own status of an agent outside Nagi's panes. That names a conversation which began
 * before Nagi looked, and it stands in for the screen where there is none.
 */
export class StatusWatch {
  readonly #reading: Reading;
  #named: string | undefined;
  #occasion: string | undefined;
  #doubt: { state: AgentState; until: number } | undefined;

  constructor(
    private readonly agent: StateHolder,
    private readonly source: StatusSource,
    private readonly givesState: boolean,
    private readonly knowledge: Knowledge,
  ) {
    this.#reading = new Reading(agent, "own status", knowledge.log, () => this.#read());
  }

  stateChanged(): void {
    const { run } = this.agent.state;
    const occasion = `${run?.pid} ${run?.suspended} ${run?.hookParent}`;
    if (occasion !== this.#occasion) this.#readIn(0);
    this.#occasion = occasion;
  }

  stop(): void {
    this.#reading.stop();
    this.source.stop();
  }

  #readIn(ms: number): void {
    this.#reading.dueBy(this.agent.clock.now() + ms);
  }

  async #read(): Promise<void> {
    const { agent } = this;
    const { run } = agent.state;
    if (!run) return;
    const word = await this.source.word(run);
    if (!agent.watched) return;
    if (word?.conversationId !== undefined) this.#name(run, word.conversationId);
    if (this.givesState) this.#take(word);

    const followed = this.source.follow(() => this.#readIn(POLL_MS.afterChange));
    if (followed) return;
    const atWork = this.givesState && isBusy(agent.state.shown.status);
    const lively = atWork || agent.clock.now() < run.since + NEW_MS;
    if (followed === false) this.#readIn(POLL_MS.afterChange);
    else this.#readIn(lively ? POLL_MS.often : POLL_MS.seldom);
  }

  /** A hook may name the next conversation first, so only a change of the agent's word counts. */
  #name({ agent: id }: Run, conversationId: string): void {
    const { agent } = this;
    if (conversationId === this.#named) return;
    this.#named = conversationId;
    const source = officialSource(id);
    const last = agent.state.sources.get(source)?.seq;
    agent.dispatch({
      type: "conversation",
      source,
      agent: id,
      known: this.knowledge.settings.catalog.find(id)?.known,
      seq: last === undefined ? undefined : last + 1n,
      origin: { kind: "root" },
      conversationId,
      cwd: agent.state.facts.foregroundCwd,
    });
  }

  #take({ state = "unknown", message }: OwnWord = {}): void {
    const { agent } = this;
    const { screen: last, shown, dialog: open } = agent.state;
    const now = agent.clock.now();
    const text = state === "blocked" ? oneLine(message) : undefined;
    const same = state === (last?.state ?? "unknown") && text === open?.text;
    const doubtful = state === "unknown" || (state === "working" && !isBusy(shown.status));
    if (same || !doubtful) this.#doubt = undefined;
    else if (this.#doubt?.state !== state) this.#doubt = { state, until: now + DOUBT_MS };
    if (same) return;
    if (this.#doubt && now < this.#doubt.until) {
      this.#reading.dueBy(this.#doubt.until);
      return;
    }
    this.#doubt = undefined;
    const dialog = text === undefined ? undefined : { text, options: [], answerable: false };
    agent.dispatch({ type: "screen", state, visible: false, dialog });
  }
}

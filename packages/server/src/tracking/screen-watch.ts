import type { ScreenVerdict } from "@nagi/core";
import { isBusy } from "../model/status.js";
import type { Run, TrackedState } from "../model/tracked-state.js";
import { optionalLabel } from "../support/plain-text.js";
import type { TerminalReader } from "../terminals/engine.js";
import { dialogOf, noteDialog } from "./dialog.js";
import { OwnStatus, overrule } from "./own-status.js";
import { FRAME_MS, Reading } from "./reading.js";
import type { Knowledge, Processes } from "./senses.js";
import type { StateHolder } from "./state-holder.js";

const SCAN_GAP_MS = 40;
/** For a screen that is read only for its title. */
const TITLE_GAP_MS = 1000;
/** An agent may change its own status without drawing anything. */
const OWN_STATUS_MS = { poll: 250, afterWrite: 100 };
/**
 * A new agent's screen that matches no rule has not been drawn yet, until its processes have been
 * at rest for a while: on a busy machine a start takes many seconds.
 */
const START_UP_MS = { rest: 1500, poll: 250, limit: 30_000 };

/** The run whose state the screen rules give, if there is one. */
function runOnScreen({ run, reporter }: TrackedState): Run | undefined {
  return run?.suspended || reporter?.official ? undefined : run;
}

/** The run that says that it is blocked. Its screen gives no state, but shows what it asks. */
function runAsking({ run, reporter }: TrackedState): Run | undefined {
  return !run?.suspended && reporter?.official && reporter.state === "blocked" ? run : undefined;
}

/** Reads an agent's screen when it prints, and tells the model what the screen rules make of it. */
export class ScreenWatch {
  readonly #reading: Reading;
  readonly #ownStatus: OwnStatus;
  #turnBeganAt = -Infinity;
  #settledByAgent = false;
  #working = false;
  #asking = false;
  #pidOnScreen: number | undefined;
  #lastScanAt = -Infinity;
  #lastBusyAt = -Infinity;
  #workCountsAt: number | undefined;
  #moving: { evidence: string | undefined; until: number } | undefined;

  constructor(
    private readonly agent: StateHolder,
    private readonly terminal: TerminalReader,
    private readonly processes: Processes | undefined,
    private readonly knowledge: Knowledge,
  ) {
    this.#reading = new Reading(agent, "screen", knowledge.log, () => this.#scan());
    this.#ownStatus = new OwnStatus(agent.clock, processes, knowledge);
  }

  /** When the screen last went from rest to work, unless a report has accounted for that turn. */
  get turnBeganAt(): number {
    return this.#turnBeganAt;
  }

  /** Whether the agent's own status, and not the screen, gave the present state. */
  get settledByAgent(): boolean {
    return this.#settledByAgent;
  }

  accountForTurn(): void {
    this.#turnBeganAt = -Infinity;
  }

  output(): void {
    const { state } = this.agent;
    const gap = runOnScreen(state) || runAsking(state) ? SCAN_GAP_MS : TITLE_GAP_MS;
    this.#reading.dueBy(Math.max(this.#now + FRAME_MS, this.#lastScanAt + gap));
  }

  /** An agent that has only now come under the screen rules may not draw again. */
  stateChanged(): void {
    const pid = runOnScreen(this.agent.state)?.pid;
    if (pid !== undefined && pid !== this.#pidOnScreen) this.#reading.dueBy(this.#now);
    const asking = runAsking(this.agent.state) !== undefined;
    if (asking && !this.#asking) this.#reading.dueBy(this.#now);
    this.#asking = asking;
    const { run, shown } = this.agent.state;
    if (pid === undefined) this.#setWorking(!!run && !run.suspended && shown.status === "working");
    this.#pidOnScreen = pid;
  }

  stop(): void {
    this.#reading.stop();
    this.#ownStatus.stop();
  }

  get #now(): number {
    return this.agent.clock.now();
  }

  #setWorking(working: boolean): void {
    if (working !== this.#working) this.terminal.setWorking(working);
    this.#working = working;
  }

  async #scan(): Promise<void> {
    const { agent } = this;
    this.#lastScanAt = this.#now;
    const screen = await this.terminal.screen();
    const terminalTitle = optionalLabel(screen.title);
    if (terminalTitle !== agent.state.facts.terminalTitle) agent.note({ terminalTitle });

    const asked = runOnScreen(agent.state);
    const own = asked && (await this.#ownStatus.word(asked))?.state;
    const { screen: last, shown } = agent.state;
    const run = runOnScreen(agent.state);
    const { catalog } = this.knowledge.settings;
    const detector = catalog.find((run ?? runAsking(agent.state))?.agent)?.detector;
    if (!agent.watched || !detector) return;
    if (!run) return noteDialog(agent, detector.question(screen));
    const seen = detector.classify(screen);
    const settled = run.pid === asked?.pid && last ? overrule(seen, own, shown.status) : undefined;
    const verdict = settled
      ? { ...seen, state: settled, visible: false, hold: false, settleMs: 0 }
      : seen;
    this.#settledByAgent = settled !== undefined && (settled !== seen.state || seen.hold);
    this.#setWorking(seen.state === "working" && verdict.state === "working" && !seen.hold);
    const dialogShows = seen.state === "blocked" && seen.visible;
    const written = (): void => this.#reading.dueBy(this.#now + OWN_STATUS_MS.afterWrite);
    if (own && !dialogShows && (isBusy(shown.status) || isBusy(verdict.state))) {
      const watched = this.#working && this.#ownStatus.follow(written);
      if (!watched) this.#reading.dueBy(this.#now + OWN_STATUS_MS.poll);
    }
    const { state, visible, hold, matchedRule } = verdict;
    if (this.#tooEarlyForWork(verdict) || this.#stillMoving(verdict)) return;
    if (!last && !matchedRule && (await this.#startingUp(run.since))) return;
    const question = dialogShows ? detector.question(screen) : undefined;
    const same = last && (hold || (last.state === state && last.visible === visible));
    if (same) return noteDialog(agent, question);
    // A turn's first frames can flicker through idle, and must still count as one turn.
    if (state === "working" && !isBusy(agent.state.shown.status)) this.#turnBeganAt = this.#now;
    agent.dispatch({ type: "screen", state, visible, dialog: dialogOf(question) });
  }

  async #startingUp(since: number): Promise<boolean> {
    const { state } = this.agent;
    const group = await this.processes?.inspector.foreground(this.processes.rootPid);
    const now = this.#now;
    if (group?.busy) this.#lastBusyAt = now;
    const rested = now >= Math.max(since, this.#lastBusyAt) + START_UP_MS.rest;
    const over = rested || now >= since + START_UP_MS.limit;
    // The verdict is out of date if anything has happened meanwhile.
    if (over && this.agent.state === state) return false;
    this.#reading.dueBy(now + START_UP_MS.poll);
    return true;
  }

  /** Some agents show their spinner for a moment with a command that is no turn. */
  #tooEarlyForWork({ state, settleMs }: ScreenVerdict): boolean {
    const inDoubt = state === "working" && settleMs > 0 && !isBusy(this.agent.state.shown.status);
    this.#workCountsAt = inDoubt ? (this.#workCountsAt ?? this.#now + settleMs) : undefined;
    if (this.#workCountsAt === undefined || this.#now >= this.#workCountsAt) return false;
    this.#reading.dueBy(this.#workCountsAt);
    return true;
  }

  /** Some agents show no sign of work while an answer streams in, except that the text grows. */
  #stillMoving({ state, settleMs, matchedRule }: ScreenVerdict): boolean {
    if (!settleMs || state === "working" || this.agent.state.shown.status !== "working") {
      this.#moving = undefined;
      return false;
    }
    const evidence = matchedRule?.evidence;
    if (!this.#moving || this.#moving.evidence !== evidence) {
      this.#moving = { evidence, until: this.#now + settleMs };
    }
    if (this.#now >= this.#moving.until) return false;
    this.#reading.dueBy(this.#moving.until);
    // An idle that was settling came from a half-drawn frame of the same turn.
    if (this.agent.state.screen?.state === "idle") {
      this.agent.dispatch({ type: "screen", state: "working", visible: false });
    }
    return true;
  }
}

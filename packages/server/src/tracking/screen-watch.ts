import type { ScreenVerdict } from "@nagi/core";
import { isBusy } from "../model/status.js";
import type { PaneState } from "../model/tracked-state.js";
import type { Services } from "../services.js";
import { publishPane } from "../subscribers/client-events.js";
import { Alarm } from "../support/clock.js";
import { optionalLabel } from "../support/plain-text.js";
import { messageOf } from "../support/server-error.js";
import { OwnStatus, settle } from "./own-status.js";
import { readForeground } from "./process-watch.js";
import type { Pane } from "./tracked-agent.js";

/** Lets the rest of a frame arrive. */
const FRAME_MS = 5;
const SCAN_GAP_MS = 40;
const LOOK_GAP_MS = { shell: 40, agent: 250 };
/**
 * A command starts just after the echo of its Enter, and may draw nothing for a while. The early
 * looks also catch the arguments of an agent that overwrites them.
 */
const FOLLOW_UP_LOOKS_MS = [25, 60, 150, 500, 1500];
const TITLE_GAP_MS = 1000;
/** An agent may change its own status without drawing anything. */
const OWN_STATUS_MS = 250;
const RETRY_MS = 1000;
/**
 * A new agent's screen that matches no rule has not been drawn yet, until its processes have been
 * at rest for a while: on a busy machine a start takes many seconds.
 */
const START_UP_MS = { rest: 1500, poll: 250, limit: 30_000 };

type Subject = "screen" | "processes";

function readsScreen({ run, reporter }: PaneState): boolean {
  return run !== undefined && !run.suspended && !reporter?.official;
}

/** Follows a pane's processes and screen. Only output wakes it, so a quiet pane costs nothing. */
export class PaneWatcher {
  /** Times are on the clock of `performance.now()`. */
  lastOutputAt = -Infinity;
  lastLookAt = -Infinity;
  /** When the screen last went from rest to work, until a report accounts for that turn. */
  turnBeganAt = -Infinity;
  /** Whether the agent's own status, and not the screen, gave the present state. */
  settledByAgent = false;

  readonly #services: Services;
  readonly #pane: Pane;
  readonly #ownStatus: OwnStatus;
  readonly #lookAlarm = new Alarm(() => this.#lookInTurn());
  readonly #scanAlarm = new Alarm(() => void this.#scanAlone());
  #lastScanAt = -Infinity;
  #lookWaits = false;
  #scanning = false;
  #scanAgain = false;
  #lastBusyAt = -Infinity;
  #workCountsAt: number | undefined;
  #moving: { evidence: string | undefined; until: number } | undefined;
  /** The topics of the warnings that this pane has given, by what it could not read. */
  readonly #warned = new Map<Subject, string>();

  constructor(services: Services, pane: Pane) {
    this.#services = services;
    this.#pane = pane;
    this.#ownStatus = new OwnStatus(services);
  }

  output(): void {
    const now = performance.now();
    const { state } = this.#pane;
    this.lastOutputAt = now;
    const lookGap = state.run && !state.run.suspended ? LOOK_GAP_MS.agent : LOOK_GAP_MS.shell;
    this.#lookAlarm.setBy(Math.max(now + FRAME_MS, this.lastLookAt + lookGap));
    const scanGap = readsScreen(state) ? SCAN_GAP_MS : TITLE_GAP_MS;
    this.#scanAlarm.setBy(Math.max(now + FRAME_MS, this.#lastScanAt + scanGap));
  }

  stateChanged(before: PaneState): void {
    const { state } = this.#pane;
    if (readsScreen(state) && (!readsScreen(before) || state.run?.pid !== before.run?.pid)) {
      this.#scanAlarm.setBy(performance.now());
    }
  }

  /** Reads the foreground now. Call it from a task of `Pane.inTurn`. */
  async look(routine = false): Promise<void> {
    this.lastLookAt = performance.now();
    await readForeground(this.#services, this.#pane, routine);
  }

  stop(): void {
    this.#lookAlarm.stop();
    this.#scanAlarm.stop();
    for (const subject of this.#warned.keys()) this.#withdraw(subject);
  }

  #lookInTurn(): void {
    const quietFor = performance.now() - this.lastOutputAt;
    const { run } = this.#pane.state;
    const followUps = run && !run.suspended ? [LOOK_GAP_MS.agent] : FOLLOW_UP_LOOKS_MS;
    const next = followUps.find((delay) => delay > quietFor + 1);
    if (next !== undefined) this.#lookAlarm.setBy(this.lastOutputAt + next);
    // Slow looks must not pile up in front of the pane's reports.
    if (this.#lookWaits) return;
    this.#lookWaits = true;
    this.#pane
      .inTurn(() => {
        this.#lookWaits = false;
        return this.look(true);
      })
      .then(
        () => this.#withdraw("processes"),
        (error: unknown) => {
          this.#lookAlarm.setBy(performance.now() + RETRY_MS);
          this.#warn("processes", error);
        },
      );
  }

  /** One at a time, so that a slow tmux is asked less often instead of falling ever further behind. */
  async #scanAlone(): Promise<void> {
    this.#scanAgain = this.#scanning;
    if (this.#scanning) return;
    this.#scanning = true;
    try {
      await this.#scan();
      this.#withdraw("screen");
      if (this.#scanAgain) this.#scanAlarm.setBy(performance.now());
    } catch (error) {
      // The screen that was missed may be the last one that the agent draws.
      this.#scanAlarm.setBy(performance.now() + RETRY_MS);
      this.#warn("screen", error);
    }
    this.#scanning = false;
  }

  async #scan(): Promise<void> {
    const pane = this.#pane;
    this.#lastScanAt = performance.now();
    const screen = await this.#services.engine.screen(pane.id);
    const lastTitle = pane.terminalTitle;
    pane.terminalTitle = optionalLabel(screen.title);
    if (pane.watcher && !sameWords(lastTitle, pane.terminalTitle))
      publishPane(this.#services, pane);

    const asked = readsScreen(pane.state) ? pane.state.run : undefined;
    const own = asked && (await this.#ownStatus.read(asked));
    const { run, screen: last, shown } = pane.state;
    const detector = this.#services.catalog.find(run?.agent)?.detector;
    if (!pane.watcher || !run || !detector || !readsScreen(pane.state)) return;
    const seen = detector.classify(screen);
    const settled = run.pid === asked?.pid && last ? settle(seen, own, shown.status) : undefined;
    const verdict = settled
      ? { ...seen, state: settled, visible: false, hold: false, settleMs: 0 }
      : seen;
    this.settledByAgent = settled !== undefined && (settled !== seen.state || seen.hold);
    const dialogShows = seen.state === "blocked" && seen.visible;
    if (own && !dialogShows && (isBusy(shown.status) || isBusy(verdict.state))) {
      this.#scanAlarm.setBy(performance.now() + OWN_STATUS_MS);
    }
    const { state, visible, hold, matchedRule } = verdict;
    if (this.#tooEarlyForWork(verdict) || this.#stillMoving(verdict)) return;
    if (!last && !matchedRule && (await this.#startingUp(run.since))) return;
    if (last && (hold || (last.state === state && last.visible === visible))) return;
    // A turn's first frames can flicker through idle, and must still count as one turn.
    if (state === "working" && !isBusy(pane.state.shown.status)) {
      this.turnBeganAt = performance.now();
    }
    pane.dispatch({ type: "screen", state, visible });
  }

  async #startingUp(since: number): Promise<boolean> {
    const { state, pid } = this.#pane;
    const group = await this.#services.inspector.foreground(pid);
    const now = performance.now();
    if (group?.busy) this.#lastBusyAt = now;
    const rested = now >= Math.max(since, this.#lastBusyAt) + START_UP_MS.rest;
    const over = rested || now >= since + START_UP_MS.limit;
    // The verdict is out of date if anything has happened meanwhile.
    if (over && this.#pane.state === state) return false;
    this.#scanAlarm.setBy(now + START_UP_MS.poll);
    return true;
  }

  /** Some agents show their spinner for a moment with a command that is no turn. */
  #tooEarlyForWork({ state, settleMs }: ScreenVerdict): boolean {
    const atRest = !isBusy(this.#pane.state.shown.status);
    const inDoubt = state === "working" && settleMs > 0 && atRest;
    this.#workCountsAt = inDoubt ? (this.#workCountsAt ?? performance.now() + settleMs) : undefined;
    if (this.#workCountsAt === undefined || performance.now() >= this.#workCountsAt) return false;
    this.#scanAlarm.setBy(this.#workCountsAt);
    return true;
  }

  /** Some agents show no sign of work while an answer streams in, except that the text grows. */
  #stillMoving({ state, settleMs, matchedRule }: ScreenVerdict): boolean {
    if (!settleMs || state === "working" || this.#pane.state.shown.status !== "working") {
      this.#moving = undefined;
      return false;
    }
    const evidence = matchedRule?.evidence;
    if (!this.#moving || this.#moving.evidence !== evidence) {
      this.#moving = { evidence, until: performance.now() + settleMs };
    }
    if (performance.now() >= this.#moving.until) return false;
    this.#scanAlarm.setBy(this.#moving.until);
    // An idle that was settling came from a half-drawn frame of the same turn.
    if (this.#pane.state.screen?.state === "idle") {
      this.#pane.dispatch({ type: "screen", state: "working", visible: false });
    }
    return true;
  }

  #warn(subject: Subject, error: unknown): void {
    const { id, state, watcher } = this.#pane;
    // A pane that closed meanwhile is no fault.
    if (watcher !== this) return;
    // Panes share a topic, so that an engine that hangs does not crowd out every other warning.
    const topic = this.#warned.get(subject) ?? `watch:${subject}:${state.run?.agent}:`;
    this.#warned.set(subject, topic);
    this.#services.log.warn(
      topic,
      `Cannot read the ${subject} of pane ${id}: ${messageOf(error)}. Its status may be out of date meanwhile.`,
    );
  }

  #withdraw(subject: Subject): void {
    const topic = this.#warned.get(subject);
    if (topic === undefined) return;
    this.#warned.delete(subject);
    this.#services.log.withdraw(topic);
  }
}

/** A spinner or a clock in a title is not worth an event. */
function sameWords(a = "", b = ""): boolean {
  return a === b || a.replace(/\P{L}/gu, "") === b.replace(/\P{L}/gu, "");
}

import { advance, nextDeadline } from "../model/advance.js";
import type { AgentChange } from "../model/changes.js";
import type { AgentEvent } from "../model/events.js";
import { type Facts, INITIAL_STATE, type TrackedState } from "../model/tracked-state.js";
import { Alarm, type Clock } from "../support/clock.js";
import { takeTurns } from "../support/turns.js";

/** Holds the model's value for one agent. It gives the model the time, and passes its changes on. */
export class StateHolder {
  /** Runs tasks one after another, so that a look at the processes cannot reorder reports. */
  readonly inTurn = takeTurns();
  #state: TrackedState;
  #publish: ((changes: AgentChange[]) => void) | undefined;
  #alarm: Alarm;
  readonly #waiting = new Set<() => void>();

  constructor(
    readonly id: string,
    cwd: string,
    readonly clock: Clock,
  ) {
    this.#state = { ...INITIAL_STATE, statusSince: clock.wall(), facts: { cwd, startTimes: {} } };
    this.#alarm = this.#newAlarm();
  }

  get state(): TrackedState {
    return this.#state;
  }

  /** Whether its changes are published, as they are from `watch` until `stop`. */
  get watched(): boolean {
    return this.#publish !== undefined;
  }

  /** The one way to change the state. @returns Why the event was ignored, if it was. */
  dispatch(event: AgentEvent): string | undefined {
    const { clock } = this;
    const { state, ignored, changes } = advance(this.#state, event, clock.now(), clock.wall());
    this.#state = state;
    this.#alarm.setBy(nextDeadline(state));
    this.#publish?.(changes);
    for (const wake of this.#waiting) wake();
    return ignored;
  }

  /** Resolves after the next event, when it stops, or in `ms` at the latest. */
  nextEvent(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        cancel();
        this.#waiting.delete(wake);
        resolve();
      };
      const cancel = this.clock.after(ms, wake);
      this.#waiting.add(wake);
    });
  }

  note(facts: Partial<Facts>): void {
    this.dispatch({ type: "facts", facts });
  }

  /** Stops its timers, so that what it would resume stays as it is. */
  stop(): void {
    this.#publish = undefined;
    this.#alarm.stop();
    for (const wake of this.#waiting) wake();
  }

  protected publishTo(publish: (changes: AgentChange[]) => void): void {
    this.#publish = publish;
    // It may have been stopped, for a resume in the same pane.
    this.#alarm.stop();
    this.#alarm = this.#newAlarm();
  }

  #newAlarm(): Alarm {
    const alarm = new Alarm(this.clock, () => this.dispatch({ type: "tick" }));
    alarm.setBy(nextDeadline(this.#state));
    return alarm;
  }
}

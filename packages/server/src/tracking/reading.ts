import { Alarm } from "../support/clock.js";
import type { Log } from "../support/log.js";
import { messageOf } from "../support/server-error.js";
import type { StateHolder } from "./state-holder.js";

/** How long to wait after output, for the rest of its frame. */
export const FRAME_MS = 5;
const RETRY_MS = 1000;

/**
 * Reads one kind of evidence when it falls due. Only one read runs at a time, so that a slow source
 * is asked less often instead of falling ever further behind. A read that fails is made again.
 */
export class Reading {
  readonly #alarm: Alarm;
  #running = false;
  #again = false;
  /** The topic of the warning that it has given. */
  #warned: string | undefined;

  constructor(
    private readonly agent: StateHolder,
    private readonly subject: "screen" | "processes" | "transcript" | "repository" | "own status",
    private readonly log: Log,
    private readonly read: () => Promise<void>,
  ) {
    this.#alarm = new Alarm(agent.clock, () => void this.#run());
  }

  dueBy(time: number): void {
    this.#alarm.setBy(time);
  }

  stop(): void {
    this.#alarm.stop();
    this.#withdraw();
  }

  async #run(): Promise<void> {
    const { clock } = this.agent;
    this.#again = this.#running;
    if (this.#running) return;
    this.#running = true;
    try {
      await this.read();
      this.#withdraw();
      if (this.#again) this.dueBy(clock.now());
    } catch (error) {
      // What was missed may be the last thing that the agent does.
      this.dueBy(clock.now() + RETRY_MS);
      if (this.agent.watched) this.#warn(error);
    }
    this.#running = false;
  }

  #warn(error: unknown): void {
    const { id, state } = this.agent;
    // Panes share a topic, so that an engine that hangs does not crowd out every other warning.
    this.#warned ??= `watch:${this.subject}:${state.run?.agent}:`;
    this.log.warn(
      this.#warned,
      `Cannot read the ${this.subject} of pane ${id}: ${messageOf(error)}. Its status may be out of date meanwhile.`,
    );
  }

  #withdraw(): void {
    if (this.#warned !== undefined) this.log.withdraw(this.#warned);
    this.#warned = undefined;
  }
}

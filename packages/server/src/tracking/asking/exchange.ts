import type { Result } from "@nagi/protocol";
import type { CatalogEntry } from "../../config/catalog.js";
import { questionOf } from "../../model/turn.js";
import type { Knowledge } from "../senses.js";
import type { TrackedAgent } from "../tracked-agent.js";

/** A hook may say that an agent is blocked before its dialog is drawn. */
export const DIALOG_MS = 1000;
/** How long an agent may take to draw or erase a dialog. */
export const REDRAW_MS = 150;
/** Some things that are waited for, such as a row in a transcript, cause no event. */
export const POLL_MS = 50;

/** What came of a prompt or an answer. */
export type Ending = Pick<Result<"agent.ask">, "outcome" | "answer" | "question" | "reason">;

/** One caller's dealings with one process of an agent. */
export class Exchange {
  /** Whether anything was typed. */
  sent = false;
  #pid: number | undefined;

  /** @param signal Aborts when the caller has gone, or its time is up. */
  constructor(
    readonly agent: TrackedAgent,
    readonly knowledge: Knowledge,
    readonly signal: AbortSignal,
  ) {
    this.#pid = agent.state.run?.pid;
  }

  get now(): number {
    return this.agent.clock.now();
  }

  get entry(): CatalogEntry | undefined {
    return this.knowledge.settings.catalog.find(this.agent.state.run?.agent);
  }

  get name(): string {
    return this.entry?.adapter.displayName ?? "the agent";
  }

  /** Whether the process that it began with has ended. Another in its pane is not the same agent. */
  get left(): boolean {
    const pid = this.agent.state.run?.pid;
    this.#pid ??= pid;
    return !this.agent.watched || pid !== this.#pid;
  }

  /**
   * Call it in the step that types, so that a caller who is told that nothing was typed can rely on
   * it. Keys that have begun are completed. @throws The signal's reason.
   */
  commit(): void {
    if (!this.sent) this.signal.throwIfAborted();
    this.sent = true;
  }

  /** Waits for the agent's next event, or a moment. @throws The signal's reason. */
  async pause(ms = POLL_MS): Promise<void> {
    await this.agent.nextEvent(ms);
    this.signal.throwIfAborted();
  }

  /** Waits for a condition, for `ms` at most. @returns Whether it came true. */
  async until(holds: () => boolean, ms: number): Promise<boolean> {
    const end = this.now + ms;
    while (!holds() && !this.left && this.now < end) await this.pause(end - this.now);
    return holds();
  }

  /** How it ends when only a person can go on, if that is so now. */
  async blockage(): Promise<Ending | undefined> {
    const { agent } = this;
    if (agent.state.run?.suspended)
      return { outcome: "blocked", reason: `${this.name} is suspended` };
    const blocked = (): boolean =>
      agent.state.shown.status === "blocked" && agent.state.settleAt === undefined;
    await this.until(() => !blocked() || agent.state.dialog !== undefined, DIALOG_MS);
    // The first frame of a dialog may lack its command.
    const { dialog } = agent.state;
    if (dialog)
      await this.until(() => !blocked() || agent.state.dialog?.text !== dialog.text, REDRAW_MS);
    if (!blocked() || this.left) return undefined;
    return {
      outcome: "blocked",
      question: questionOf(agent.state),
      reason: `${this.name} needs you`,
    };
  }
}

export const LEFT: Ending = { outcome: "exited", reason: "the agent has left" };

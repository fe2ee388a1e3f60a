import { ApiError } from "@nagi/protocol";
import type { AgentChange } from "../model/changes.js";
import type { Clock } from "../support/clock.js";
import { ProcessWatch } from "./process-watch.js";
import { ScreenWatch } from "./screen-watch.js";
import type { Knowledge, Senses } from "./senses.js";
import { StateHolder } from "./state-holder.js";

/** One agent's state, and the watches that bring it evidence. It knows of no pane or workspace. */
export class TrackedAgent extends StateHolder {
  #senses: Senses = {};
  #screenWatch: ScreenWatch | undefined;
  #processWatch: ProcessWatch | undefined;

  constructor(
    id: string,
    cwd: string,
    clock: Clock,
    private readonly knowledge: Knowledge,
    private readonly publish: (changes: AgentChange[]) => void,
  ) {
    super(id, cwd, clock);
  }

  get screenWatch(): ScreenWatch | undefined {
    return this.#screenWatch;
  }

  get processWatch(): ProcessWatch | undefined {
    return this.#processWatch;
  }

  /** The first process of its terminal, or 0 while that is not known. */
  get rootPid(): number {
    return this.#senses.processes?.rootPid ?? 0;
  }

  /** Begins to gather evidence, and to publish changes. */
  watch(senses: Senses): void {
    const { screen, processes } = senses;
    this.#senses = senses;
    this.#screenWatch = screen && new ScreenWatch(this, screen, processes, this.knowledge);
    this.#processWatch = processes && new ProcessWatch(this, processes, this.knowledge);
    this.publishTo((changes) => {
      this.publish(changes);
      this.#screenWatch?.stateChanged();
    });
    this.output();
  }

  override stop(): void {
    super.stop();
    this.#screenWatch?.stop();
    this.#processWatch?.stop();
    this.#screenWatch = this.#processWatch = undefined;
  }

  /** Its terminal has printed. Nothing else wakes the watches, so a quiet agent costs nothing. */
  output(): void {
    this.#processWatch?.output();
    this.#screenWatch?.output();
  }

  /** Resolves once the reports so far are applied, and the processes have been read anew. */
  refresh(): Promise<void> {
    return this.inTurn(() => this.#processWatch?.look());
  }

  /** Applies settings that were reloaded. */
  async settingsChanged(): Promise<void> {
    const { reporter, run } = this.state;
    if (run) await this.inTurn(() => this.#processWatch?.reviewLaunch(run.agent));
    const author = this.knowledge.settings.catalog.find(reporter?.agent)?.known.author;
    if (reporter?.official && author === "screen") this.dispatch({ type: "dismiss-reporter" });
    this.output();
  }

  /**
   * Pastes text and then presses keys, with no other input between them.
   * @param guard Throws to refuse. With it, a dialog or menu that takes no text is refused too.
   */
  async type(text: string, keys: readonly string[], guard?: () => void): Promise<unknown> {
    const { keyboard } = this.#senses;
    if (!keyboard) throw new ApiError("pane_not_found", `pane ${this.id} not found`);
    const send = (): Promise<unknown> =>
      Promise.all([text && keyboard.paste(text), keyboard.sendKeys(keys)]);
    if (!guard) return send();
    // The turn ends with the handing over: an agent that reads slowly must not hold up its reports.
    const { sent } = await this.inTurn(async () => {
      await this.#processWatch?.look();
      guard();
      await this.#checkTakesText();
      return { sent: send() };
    });
    return sent;
  }

  async #checkTakesText(): Promise<void> {
    const { run } = this.state;
    const entry = this.knowledge.settings.catalog.find(run?.agent);
    if (!entry || run?.suspended) return;
    const screen = await this.#senses.screen?.screen();
    const verdict = screen && entry.detector.classify(screen);
    const { reporter } = this.state;
    // Where no rule knows the screen, the agent's own word is all there is.
    if (verdict?.matchedRule ? verdict.modal : reporter?.official && reporter.state === "blocked") {
      throw new ApiError(
        "agent_takes_no_text",
        `${entry.adapter.displayName} in pane ${this.id} shows a dialog or menu that takes no text, so nothing was typed`,
      );
    }
  }
}

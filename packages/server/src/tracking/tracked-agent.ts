import { stripVTControlCharacters } from "node:util";
import type { Screen } from "@nagi/core";
import { ApiError } from "@nagi/protocol";
import type { AgentChange } from "../model/changes.js";
import type { Clock } from "../support/clock.js";
import type { Input } from "../terminals/engine.js";
import { ProcessWatch } from "./process-watch.js";
import { RepoWatch } from "./repo-watch.js";
import { ScreenWatch } from "./screen-watch.js";
import type { Knowledge, Senses } from "./senses.js";
import { StateHolder } from "./state-holder.js";
import { StatusWatch } from "./status-watch.js";
import { TurnWatch } from "./turn-watch.js";

/** One agent's state, and the watches that bring it evidence. It knows of no pane or workspace. */
export class TrackedAgent extends StateHolder {
  #senses: Senses = {};
  #screenWatch: ScreenWatch | undefined;
  #processWatch: ProcessWatch | undefined;
  /** The watches that act on changes of its state. */
  #followers: { stateChanged(): void; stop(): void }[] = [];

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
    const { screen, processes, status } = senses;
    this.#senses = senses;
    this.#screenWatch = screen && new ScreenWatch(this, screen, processes, this.knowledge);
    this.#processWatch = processes && new ProcessWatch(this, processes, this.knowledge);
    for (const follower of this.#followers) follower.stop();
    const fileWatches = [
      new TurnWatch(this, this.knowledge),
      new RepoWatch(this, this.knowledge.log),
      ...(status ? [new StatusWatch(this, status, !screen, this.knowledge)] : []),
    ];
    this.#followers = this.#screenWatch ? [this.#screenWatch, ...fileWatches] : fileWatches;
    this.publishTo((changes) => {
      this.publish(changes);
      for (const follower of this.#followers) follower.stateChanged();
    });
    for (const watch of fileWatches) watch.stateChanged();
    this.output();
  }

  override stop(): void {
    super.stop();
    for (const follower of this.#followers.splice(0)) follower.stop();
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
  type(text: string, keys: readonly string[], guard?: () => void): Promise<unknown> {
    if (!guard) return this.#send({ text, keys });
    return this.typeChosen(async () => {
      guard();
      await this.#checkTakesText();
      return { text, keys };
    });
  }

  /**
   * Looks at the processes, lets `choose` decide what to type, and types it, all in one step.
   * @returns Whether it chose anything.
   */
  async typeChosen(choose: () => Promise<Input | undefined>): Promise<boolean> {
    // The turn ends with the handing over: an agent that reads slowly must not hold up its reports.
    const { sent } = await this.inTurn(async () => {
      await this.#processWatch?.look();
      const input = await choose();
      return { sent: input && this.#send(input) };
    });
    await sent;
    return sent !== undefined;
  }

  /** The screen with its colours, which tell a hint from a draft and show a dialog's highlight. */
  async styledScreen(): Promise<Screen | undefined> {
    const terminal = this.#senses.screen;
    if (!terminal) return undefined;
    const [screen, styled] = await Promise.all([
      terminal.screen(),
      terminal.read({ source: "detection", format: "ansi" }),
    ]);
    // Both texts must be of the same moment.
    return { ...screen, styled, text: stripVTControlCharacters(styled).replace(/ +$/gm, "") };
  }

  async #send(input: Input): Promise<void> {
    const { keyboard } = this.#senses;
    if (!keyboard) throw new ApiError("pane_not_found", `pane ${this.id} not found`);
    if (this.state.startingUntil !== undefined) this.dispatch({ type: "typed" });
    await keyboard.type(input);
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

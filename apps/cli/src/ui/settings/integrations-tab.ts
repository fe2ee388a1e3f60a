import { isInstalled, type Verb } from "../../commands/integration/describe.js";
import { isBack, type Key, move, type Page, type Stage } from "../draw/scene.js";
import { firstVisible, fit, type Line, span } from "../text.js";
import { BAD, FAINT, GOOD, type Hint, listRow, MUTED } from "../theme.js";
import { apply, type Entry, hasFailed, isRecommended } from "./entries.js";
import { detailLines, entryRow, titleRow } from "./integration-rows.js";
import { Review } from "./review.js";
import type { Tab } from "./tab.js";

const LEAST_DETAIL = 2;
const ALL_CURRENT = "Every agent on PATH has a current integration.";

/** Every agent, with its integration. Rows keep their order while the tab is open. */
export class IntegrationsTab implements Tab {
  readonly title = "Integrations";
  #at = 0;
  #review: Review | undefined;

  constructor(
    private readonly stage: Stage,
    private readonly entries: readonly Entry[],
  ) {}

  get busy(): boolean {
    return this.#review !== undefined;
  }

  view(width: number): Omit<Page, "header"> {
    if (this.#review) return this.#review.view(width);
    const state = this.entries[this.#at]?.status.state;
    const recommended = this.entries.filter(isRecommended).length;
    const action = state === "not-installed" ? "install" : state === "broken" ? "repair" : "update";
    const hints: (Hint | false)[] = [
      ["↑↓", "select", "optional"],
      recommended > 0 && ["i", `install ${recommended} recommended`],
      recommended > 0 && ["d", "diff all", "optional"],
      state !== "current" && ["Enter", action],
      isInstalled(this.entries[this.#at]?.status) && ["x", "remove"],
    ];
    return {
      body: (height) => this.#body(width, height),
      hints: hints.filter((hint) => hint !== false),
    };
  }

  async press(key: Key): Promise<void> {
    const review = this.#review;
    const entry = this.entries[this.#at];
    if (review) {
      const confirmed = key.name === "enter" || key.name === "y";
      if (confirmed || isBack(key) || key.name === "n") this.#review = undefined;
      if (confirmed) await this.#apply(review.entries, review.verb);
      else review.scroll(key);
    } else if (key.name === "i" || key.name === "d") {
      const recommended = this.entries.filter(isRecommended);
      if (recommended.length === 0) this.stage.say(ALL_CURRENT, MUTED);
      else if (key.name === "i") await this.#apply(recommended, "install");
      else await this.#proposeAll(recommended);
    } else if (entry && (key.name === "enter" || key.name === "x")) {
      await this.#propose(entry, key.name === "x" ? "uninstall" : "install");
    } else this.#at = move(key.name, this.#at, this.entries.length) ?? this.#at;
  }

  async #propose(entry: Entry, verb: Verb): Promise<void> {
    this.stage.say("Working out the changes…", MUTED);
    const review = await Review.of([entry], verb);
    const [outcome] = review.outcomes;
    const changes = outcome && "report" in outcome && outcome.report.changed;
    entry.outcome = outcome && "error" in outcome ? outcome : undefined;
    if (changes) this.#review = review;
    this.stage.say(changes || entry.outcome ? "" : "There is nothing to change.", MUTED);
  }

  /** A refusal is shown above the diff of the others. */
  async #proposeAll(entries: readonly Entry[]): Promise<void> {
    this.stage.say("Working out the changes…", MUTED);
    this.#review = await Review.of(entries, "install");
    this.stage.say("", MUTED);
  }

  async #apply(entries: readonly Entry[], verb: Verb): Promise<void> {
    const { say } = this.stage;
    await apply(entries, verb, ({ title }) => say(`Changing ${title}…`, MUTED));
    const failed = entries.filter(hasFailed);
    const names = (some: readonly Entry[]): string => some.map(({ title }) => title).join(", ");
    if (failed[0]) {
      this.#at = this.entries.indexOf(failed[0]);
      say(`Failed for ${names(failed)}.`, BAD);
    } else if (verb === "uninstall") say(`Removed from ${names(entries)}.`, GOOD);
    else say(`Installed for ${names(entries)}. Running agents load it when they next start.`, GOOD);
  }

  #body(width: number, height: number): Line[] {
    const { entries } = this;
    const entry = entries[this.#at];
    const detail = entry ? detailLines(entry, width) : [];
    // An error is shown whole. Otherwise the list keeps its height as the selection moves.
    const wanted = entry?.outcome ? Math.max(LEAST_DETAIL, detail.length) : LEAST_DETAIL;
    const room = Math.max(1, height - 2 - wanted);
    const start = firstVisible(this.#at, entries.length, room);
    const rows = entries
      .slice(start, start + room)
      .map((each) => listRow(entryRow(each, width), each === entry, width));
    const below = entries.length - start - room;
    const more = below > 0 ? ` ↓ ${below} more ─` : "";
    const rule = [span("─".repeat(Math.max(0, width - more.length)), FAINT), span(more, MUTED)];
    return [fit(titleRow(width), width), ...rows, rule, ...detail];
  }
}

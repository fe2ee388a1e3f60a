import { readConfig } from "@nagi/server/config";
import type { Destination } from "../destination.js";
import { isBack, type Key, move, type Page, type Scene, type Stage } from "../draw/scene.js";
import { rememberOffer } from "../first-run.js";
import { fit, gap, type Line, paragraph, span } from "../text.js";
import { BOLD, type Hint, KEY, MUTED } from "../theme.js";
import { applySetting } from "./apply-setting.js";
import { apply, type Entry, hasFailed, isRecommended } from "./entries.js";
import { outcomeLines, statusOf } from "./integration-rows.js";
import { WATCH_OUTSIDE } from "./options.js";
import { shown } from "./options-tab.js";
import { Review } from "./review.js";

const OFFER =
  "These agents are on your PATH. With a small hook or plugin in each, Nagi follows its state and brings its conversation back after a restart.";
const WATCH_OFFER = "Press w to also see the agents in your own tmux and other terminals.";
const TERMS = "Nothing is edited unless you say so. Settings can remove it again.";
const TEXT_WIDTH = 76;

/** The first run's offer of the recommended integrations. */
export class Welcome implements Scene {
  readonly #entries: readonly Entry[];
  #review: Review | undefined;
  #installed = false;
  #watches = false;
  #top = 0;
  #positions = 1;

  constructor(
    private readonly stage: Stage,
    entries: readonly Entry[],
    private readonly next: Destination,
  ) {
    this.#entries = entries.filter(isRecommended);
    void this.#readWatch().then(stage.redraw);
  }

  view(width: number): Page {
    if (this.#review) return this.#review.view(width);
    const offer: Hint[] = [
      ["Enter", "see the changes"],
      ["i", "install all"],
      ["w", "watch", "optional"],
      ["Esc", "not now"],
    ];
    const lines = this.#lines(Math.min(width, TEXT_WIDTH));
    return {
      header: [span(" nagi ", KEY), span(" Welcome", BOLD)],
      body: (height) => {
        this.#positions = lines.length - height + 1;
        const page = lines.slice(this.#top, this.#top + height);
        const more = this.#top + height < lines.length;
        return more ? [...page.slice(0, -1), [span("  ↓ more", MUTED)]] : page;
      },
      hints: this.#installed ? [["Enter", "continue"]] : offer,
    };
  }

  async press(key: Key): Promise<void> {
    const { name } = key;
    const declines = isBack(key) || name === "n";
    if (this.#review) {
      if (name === "enter" || name === "y") await this.#install();
      else if (declines) this.#review = undefined;
      else this.#review.scroll(key);
    } else if (declines || (this.#installed && name === "enter")) {
      rememberOffer();
      this.stage.leave(this.next);
    } else if (name === "enter") {
      this.stage.say("Working out the changes…", MUTED);
      this.#review = await Review.of(this.#entries, "install");
      this.stage.say("", MUTED);
    } else if (name === "w") {
      await applySetting(this.stage, WATCH_OUTSIDE.key, !this.#watches);
      await this.#readWatch();
    } else if (name === "i" && !this.#installed) await this.#install();
    else this.#top = move(name, this.#top, this.#positions) ?? this.#top;
  }

  async #readWatch(): Promise<void> {
    const loaded = await readConfig(this.stage.paths.configFile).catch(() => undefined);
    this.#watches = loaded?.config.watch.outside ?? false;
  }

  async #install(): Promise<void> {
    const { say } = this.stage;
    this.#review = undefined;
    await apply(this.#entries, "install", ({ title }) => say(`Installing for ${title}…`, MUTED));
    say("", MUTED);
    rememberOffer();
    this.#installed = true;
    this.#top = 0;
  }

  #lines(width: number): Line[] {
    const rows = this.#entries.flatMap((entry) => [
      [gap(4), ...fit([span(entry.title, BOLD)], 24), ...statusOf(entry)],
      ...outcomeLines(entry, width, 6),
    ]);
    const result = this.#entries.some(hasFailed)
      ? "Not everything could be installed. Settings can try again."
      : "All set.";
    return [
      ...paragraph(this.#installed ? result : OFFER, width, {}, 2),
      [],
      ...rows,
      [],
      ...paragraph(WATCH_OFFER, width, {}, 2),
      [gap(4), ...fit([span(WATCH_OUTSIDE.label, BOLD)], 24), ...shown(this.#watches)],
      ...(this.#installed ? [] : [[], ...paragraph(TERMS, width, MUTED, 2)]),
    ];
  }
}

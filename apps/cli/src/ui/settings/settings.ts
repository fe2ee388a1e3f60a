import type { Destination } from "../destination.js";
import { isBack, type Key, type Page, type Scene, type Stage } from "../draw/scene.js";
import { gap, span } from "../text.js";
import { KEY, MUTED } from "../theme.js";
import type { Entry } from "./entries.js";
import { IntegrationsTab } from "./integrations-tab.js";
import { GENERAL_OPTIONS, NOTIFICATION_OPTIONS } from "./options.js";
import { OptionsTab } from "./options-tab.js";
import type { Tab } from "./tab.js";

const STEPS = new Map(Object.entries({ tab: 1, right: 1, l: 1, "shift+tab": -1, left: -1, h: -1 }));

export class Settings implements Scene {
  readonly #tabs: readonly Tab[];
  #tab: Tab;

  constructor(
    private readonly stage: Stage,
    entries: readonly Entry[],
    private readonly back: Destination,
  ) {
    this.#tab = new IntegrationsTab(stage, entries);
    this.#tabs = [
      this.#tab,
      new OptionsTab(stage, "Notifications", NOTIFICATION_OPTIONS),
      new OptionsTab(stage, "General", GENERAL_OPTIONS),
    ];
  }

  view(width: number): Page {
    const tab = this.#tab;
    const titles = this.#tabs.flatMap((each) => [
      gap(1),
      span(` ${each.title} `, each === tab ? { ...KEY, inverse: true } : MUTED),
    ]);
    const page = { header: [span(" nagi ", KEY), ...titles], ...tab.view(width) };
    if (tab.busy) return page;
    // With three keys of its own, a tab leaves no room for this one at 60 columns.
    const needed = page.hints.filter(([, , optional]) => !optional);
    const crowded = needed.length > 2 ? "optional" : undefined;
    return { ...page, hints: [...page.hints, ["←→", "tabs", crowded], ["q", "back"]] };
  }

  async press(key: Key): Promise<void> {
    const tabs = this.#tabs;
    const step = STEPS.get(key.name);
    if (this.#tab.busy) return this.#tab.press(key);
    if (isBack(key)) return this.stage.leave(this.back);
    if (step === undefined) return this.#tab.press(key);
    this.#tab = tabs.at((tabs.indexOf(this.#tab) + step) % tabs.length) ?? this.#tab;
  }
}

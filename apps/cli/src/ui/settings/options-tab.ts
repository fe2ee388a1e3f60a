import { type Config, readConfig } from "@nagi/server/config";
import { messageOf } from "../../output/failure.js";
import { type Key, move, type Page, type Stage } from "../draw/scene.js";
import { TextField } from "../draw/text-field.js";
import { clip, fit, type Line, paragraph, span, tilde } from "../text.js";
import { BAD, FAINT, GOOD, listRow, MUTED, WARNING } from "../theme.js";
import { applySetting } from "./apply-setting.js";
import type { Option } from "./options.js";
import type { Tab } from "./tab.js";

const LABEL_WIDTH = 27;

/** Switches and texts of `config.toml`. Each change is saved and applied at once. */
export class OptionsTab implements Tab {
  #config: Config | undefined;
  #fault = "";
  #at = 0;
  #field: TextField | undefined;

  constructor(
    private readonly stage: Stage,
    readonly title: string,
    private readonly options: readonly Option[],
  ) {
    void this.#read().then(stage.redraw);
  }

  get busy(): boolean {
    return this.#field !== undefined;
  }

  view(width: number): Omit<Page, "header"> {
    const config = this.#config;
    const option = this.options[this.#at];
    if (!config || !option) {
      return {
        body: () => paragraph(tilde(this.#fault), width, BAD, 2),
        hints: [["Enter", "read again"]],
      };
    }
    const rows = this.options.map((each) => {
      const room = width - LABEL_WIDTH - 3;
      const field = each === option ? this.#field?.view(room) : undefined;
      const label = fit([span(each.label)], LABEL_WIDTH);
      return listRow(
        [...label, ...(field ?? clip(shown(each.read(config)), room))],
        each === option,
        width,
      );
    });
    const origin = `${option.key.join(".")} in ${tilde(this.stage.paths.configFile)}`;
    return {
      body: () => [
        ...rows,
        [span("─".repeat(width), FAINT)],
        ...paragraph(option.help, width, {}, 2),
        ...paragraph(origin, width, MUTED, 2),
      ],
      hints: this.#field
        ? [
            ["Enter", "save"],
            ["^U", "clear"],
            ["Esc", "cancel"],
          ]
        : [
            ["↑↓", "select"],
            ["Enter", typeof option.read(config) === "string" ? "edit" : "switch"],
          ],
    };
  }

  async press(key: Key): Promise<void> {
    const option = this.options[this.#at];
    if (!option) return;
    if (this.#field) {
      if (key.name === "enter") await this.#save(option, this.#field.text.trim());
      if (key.name === "enter" || key.name === "escape") this.#field = undefined;
      else this.#field.press(key);
    } else if (key.name === "enter" || key.name === " ") {
      const wasShown = this.#config !== undefined;
      await this.#read();
      const value = wasShown && this.#config ? option.read(this.#config) : undefined;
      if (typeof value === "string") this.#field = new TextField(value);
      else if (value !== undefined) await this.#save(option, !value);
    } else this.#at = move(key.name, this.#at, this.options.length) ?? this.#at;
  }

  async #read(): Promise<void> {
    try {
      this.#config = (await readConfig(this.stage.paths.configFile)).config;
    } catch (error) {
      this.#config = undefined;
      this.#fault = `${messageOf(error)} Mend the file to change settings here.`;
    }
  }

  async #save({ key, advice }: Option, value: boolean | string): Promise<void> {
    await applySetting(this.stage, key, value).finally(() => this.#read());
    const next = value === true ? await advice?.() : undefined;
    this.stage.say(next ? `Saved. ${next}` : "Saved.", next ? WARNING : GOOD);
  }
}

export function shown(value: boolean | string): Line {
  if (typeof value === "string") return [value === "" ? span("none", MUTED) : span(value)];
  return [value ? span("● on", GOOD) : span("○ off", MUTED)];
}

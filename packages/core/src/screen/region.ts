import type { RowRange, Screen, ScreenRegion } from "./rule.js";

/** The text of one region, with the forms that matchers need worked out at most once. */
export class RegionText {
  #rows: string[] | undefined;
  #squeezed: string | undefined;

  constructor(readonly text: string) {}

  get rows(): readonly string[] {
    this.#rows ??= this.text.split("\n");
    return this.#rows;
  }

  get squeezed(): string {
    this.#squeezed ??= squeeze(this.text);
    return this.#squeezed;
  }
}

/** Drops all that wrapping can put inside a phrase: spaces, line breaks and the sides of boxes. */
export function squeeze(text: string): string {
  return text.replace(/[\s│┃║]+/g, "").toLowerCase();
}

/** Cuts a region out of a screen; `undefined` if the screen has no such part. */
export type RegionCutter = (screen: Screen) => string | undefined;

/** When a pane narrows, the terminal wraps each horizontal rule until the agent draws again. */
const WRAPPED_RULE = /^ ?[─╭╰].{20,}─(?:\n─*[─╮╯]$)+/gm;

/** Removes what differs between two captures of one picture. Cutters expect the result. */
export function tidyScreen({ text, title, progress }: Screen): Screen {
  const rows = tidyRows(text).filter((row) => row !== "");
  return { text: rows.join("\n"), title: title?.trim(), progress };
}

/** The rows that `tidyScreen` keeps, and the blank ones. */
export function tidyRows(text: string): string[] {
  return text
    .replace(/^\uFEFF/, "")
    .replaceAll("\u00A0", " ")
    .split("\n")
    .map((row) => row.trimEnd())
    .join("\n")
    .replace(WRAPPED_RULE, (rule) => rule.replaceAll("\n", ""))
    .split("\n");
}

const RULE = "^ {0,4}[╭╰┌└]?[─━═▔]{3}";

const NAMED_REGIONS: Record<Extract<ScreenRegion, string>, () => RegionCutter> = {
  screen: () => (screen) => screen.text,
  title: () => (screen) => screen.title,
  progress: () => (screen) => screen.progress,
  below_rule: () => rangeCutter({ below: RULE }),
  below_prompt: () => rangeCutter({ below: "^[ │┃]{0,4}[❯›❭>](?: |$)" }),
  prompt_box: () => rangeCutter({ above: RULE, below: RULE }),
};

export function regionCutter(region: ScreenRegion): RegionCutter {
  return typeof region === "string" ? NAMED_REGIONS[region]() : rangeCutter(region);
}

export function describeRegion(region: ScreenRegion): string {
  if (typeof region === "string") return region;
  return Object.entries(region)
    .map(([key, value]) => (typeof value === "string" ? `${key} /${value}/` : `${key} ${value}`))
    .join(", ");
}

type Step = (text: string) => string | undefined;

function rangeCutter({ above, from, below, first, last }: RowRange): RegionCutter {
  const steps: Step[] = [];
  if (above !== undefined) {
    steps.push(atLastMatch(above, (text, start) => text.slice(0, Math.max(0, start - 1))));
  }
  if (from !== undefined) steps.push(atLastMatch(from, (text, start) => text.slice(start)));
  if (below !== undefined) steps.push(atLastMatch(below, (text, _, end) => text.slice(end + 1)));
  if (first !== undefined) steps.push((text) => text.split("\n", first).join("\n"));
  if (last !== undefined) steps.push((text) => text.split("\n").slice(-last).join("\n"));

  return (screen) =>
    steps.reduce<string | undefined>(
      (text, step) => (text === undefined ? undefined : step(text)),
      screen.text,
    );
}

/** `cut` gets the offsets where the rows of the pattern's last match start and end. */
function atLastMatch(
  pattern: string,
  cut: (text: string, start: number, end: number) => string,
): Step {
  const regex = new RegExp(pattern, "gimu");
  return (text) => {
    let last: RegExpExecArray | undefined;
    regex.lastIndex = 0;
    for (let match = regex.exec(text); match; match = regex.exec(text)) {
      last = match;
      // Go on from the next row, not from the match's end: two boxes can share an edge.
      regex.lastIndex = rowEnd(text, match.index) + 1;
    }
    if (!last) return undefined;
    return cut(text, rowStart(text, last.index), rowEnd(text, last.index + last[0].length));
  };
}

function rowStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

function rowEnd(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end === -1 ? text.length : end;
}

/** The whole rows that a match touches. */
export function rowsAround(text: string, match: RegExpExecArray): string {
  return text.slice(rowStart(text, match.index), rowEnd(text, match.index + match[0].length));
}

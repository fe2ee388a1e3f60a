import { matchesScreen } from "./classify.js";
import { cutColumns } from "./columns.js";
import type { ScreenPart } from "./input.js";
import { regionCutter, tidyRows, tidyScreen } from "./region.js";
import type { Screen } from "./rule.js";

/** A fact's pattern, in which `^` and `$` are a row's ends. */
export function pattern(source: string, flags = ""): RegExp {
  return new RegExp(source, `imu${flags}`);
}

export interface FoundPart {
  /** Its rows, with the blank rows between them. */
  drawn: string;
  /** The part's columns of the screen. */
  screen: Screen;
}

/** Looks for a part on the screen. */
export function findPart(part: ScreenPart, whole: Screen): FoundPart | undefined {
  if (part.when && !matchesScreen(part.when, whole)) return undefined;
  const screen = cutColumns(whole, part.columns);
  const drawn = screen && cutRows(part, screen);
  return screen && drawn !== undefined ? { drawn, screen } : undefined;
}

function cutRows({ region }: ScreenPart, screen: Screen): string | undefined {
  const tidy = tidyScreen(screen);
  const cut = regionCutter(region)(tidy);
  if (!cut) return cut;

  // Regions are cut from the rows that are not blank, so count those to find it among all rows.
  const rows = tidyRows(screen.text);
  const filled = rows.flatMap((row, index) => (row === "" ? [] : [index]));
  const offset = `\n${tidy.text}\n`.lastIndexOf(`\n${cut}\n`);
  const first = tidy.text.slice(0, offset).split("\n").length - 1;
  const last = first + cut.split("\n").length - 1;
  return rows.slice(filled[first], (filled[last] ?? 0) + 1).join("\n");
}

/** The rows of a part's text, without what the part omits. */
export function contentOf({ omit = [] }: ScreenPart, text: string): string[] {
  return omit
    .reduce((rest, source) => rest.replace(pattern(source, "g"), ""), text)
    .split("\n")
    .map((row) => row.trimEnd());
}

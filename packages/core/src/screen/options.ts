import type { DialogFacts } from "./input.js";
import { pattern } from "./part.js";
import type { Screen } from "./rule.js";
import { fillOf, styledRows, stylesOf } from "./styles.js";

export interface Choice {
  label: string;
  description?: string;
  highlighted: boolean;
}

/** The options that end a dialog. */
export interface Choices {
  /** The index of their first row. */
  start: number;
  choices: Choice[];
  /** The arrow keys that lead to the option before, and to the one after. */
  arrows: readonly [string, string];
  /** Which option has the focus, or where one ends, cannot be seen. No keys are safe then. */
  unsure: boolean;
}

interface OptionRow {
  index: number;
  label: string;
  marked: boolean;
  number: number | undefined;
}

/** Finds the options among a dialog's rows; `undefined` if they are not as the facts say. */
export function findChoices(
  facts: DialogFacts,
  rows: string[],
  screen: Screen,
): Choices | undefined {
  if (facts.buttons !== undefined) return findButtons(facts.buttons, rows, screen);
  if (facts.option !== undefined) return findList(facts.option, facts, rows);
  return { start: rows.length, choices: [], arrows: ["up", "down"], unsure: false };
}

function findList(option: string, { described }: DialogFacts, rows: string[]): Choices | undefined {
  const regex = pattern(option);
  const candidates = rows.flatMap((row, index): OptionRow[] => {
    const match = regex.exec(row);
    if (!match) return [];
    const { mark, number } = match.groups ?? {};
    const label = row.slice(match.index + match[0].length).trim();
    return [{ index, label, marked: Boolean(mark), number: number ? Number(number) : undefined }];
  });
  const numbered = candidates.at(-1)?.number !== undefined;
  const list = numbered ? numberedList(candidates) : plainList(candidates, rows);
  if (!list[0]) return undefined;

  const choices = list.map(({ index, label, marked }, place): Choice => {
    const end = list[place + 1]?.index ?? [...rows, ""].indexOf("", index);
    const below = rows.slice(index + 1, end);
    if (!described) return { label: oneLine([label, ...below]), highlighted: marked };
    const [name = "", ...beside] = label.split(/ {2,}/);
    const description = oneLine([...beside, ...below]);
    return { label: name, ...(description && { description }), highlighted: marked };
  });
  const marks = list.filter(({ marked }) => marked).length;
  const unsure = option.includes("(?<mark>") && marks !== 1;
  return { start: list[0].index, choices, arrows: ["up", "down"], unsure };
}

/** The last rows that count up from 1. The text above them may hold a list of its own. */
function numberedList(candidates: OptionRow[]): OptionRow[] {
  const list = candidates.slice(candidates.findLastIndex(({ number }) => number === 1));
  return list.every(({ number }, place) => number === place + 1) ? list : [];
}

/** The rows around the last pointer, from the blank row above it on. */
function plainList(candidates: OptionRow[], rows: string[]): OptionRow[] {
  const pointer = candidates.findLast(({ marked }) => marked);
  if (!pointer) return [];
  const gap = rows.lastIndexOf("", pointer.index);
  return candidates.filter(({ index }) => index > gap);
}

function findButtons(buttons: string, rows: string[], screen: Screen): Choices | undefined {
  const regex = pattern(buttons);
  const start = rows.findLastIndex((row) => regex.test(row));
  const strip = regex.exec(rows[start] ?? "")?.[1];
  if (!strip) return undefined;

  // The highlighted button is the one that is not filled as the gaps between them are.
  const styles = stylesOf(strip, styledRows(screen)) ?? [];
  const gap = fillOf(styles[strip.indexOf("  ") + 1]);
  const choices = [...strip.matchAll(/\S+(?: \S+)*/g)].map(({ 0: label, index }) => ({
    label,
    highlighted: fillOf(styles[index]) !== gap,
  }));
  return { start, choices, arrows: ["left", "right"], unsure: false };
}

export function oneLine(rows: readonly string[]): string {
  return rows.join(" ").replace(/\s+/g, " ").trim();
}

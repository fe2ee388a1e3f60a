import type { DialogFacts } from "./input.js";
import { pattern } from "./part.js";
import type { Screen } from "./rule.js";
import { fillOf, styledRows } from "./styles.js";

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
  const hasPointer = option.includes("(?<mark>");
  const numbered = candidates.at(-1)?.number !== undefined;
  const list = numbered ? numberedList(candidates) : plainList(candidates, rows, hasPointer);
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
  const unsure = hasPointer && marks !== 1;
  return { start: list[0].index, choices, arrows: ["up", "down"], unsure };
}

/** The last rows that count up from 1. The text above them may hold a list of its own. */
function numberedList(candidates: OptionRow[]): OptionRow[] {
  const list = candidates.slice(candidates.findLastIndex(({ number }) => number === 1));
  return list.every(({ number }, place) => number === place + 1) ? list : [];
}

/** The rows around the last pointer, or with none the last such row, from the blank row above on. */
function plainList(candidates: OptionRow[], rows: string[], hasPointer: boolean): OptionRow[] {
  const pointer = hasPointer ? candidates.findLast(({ marked }) => marked) : candidates.at(-1);
  if (!pointer) return [];
  const gap = rows.lastIndexOf("", pointer.index);
  return candidates.filter(({ index }) => index > gap);
}

function findButtons(buttons: string, rows: string[], screen: Screen): Choices | undefined {
  const regex = pattern(buttons);
  const start = rows.findLastIndex((row) => regex.test(row));
  const strip = regex.exec(rows[start] ?? "")?.[1];
  if (!strip) return undefined;

  const row = styledRows(screen).findLast(({ text }) => text.includes(strip));
  const fillAt = (at: number): string => fillOf(row?.styles[row.text.lastIndexOf(strip) + at]);
  const labels = [...strip.matchAll(/\S+(?: \S+)*/g)];
  const fills = labels.map(({ index }) => fillAt(index));
  // The highlight is a colour that nothing else has: no other button, no gap, nor the row's start.
  const ground = [fillAt(strip.indexOf("  ") + 1), fillOf(row?.styles[row.text.search(/\S/)])];
  const choices = labels.map(({ 0: label }, place) => ({
    label,
    highlighted: [...ground, ...fills].filter((fill) => fill === fills[place]).length === 1,
  }));
  return { start, choices, arrows: ["left", "right"], unsure: false };
}

export function oneLine(rows: readonly string[]): string {
  return rows.join(" ").replace(/\s+/g, " ").trim();
}

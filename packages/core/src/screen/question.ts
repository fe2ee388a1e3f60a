import { classifyScreen, matchesScreen } from "./classify.js";
import type { DialogFacts, DialogKeys, ScreenOption, ScreenQuestion } from "./input.js";
import { type Choices, findChoices, oneLine } from "./options.js";
import { contentOf, findPart, pattern } from "./part.js";
import type { Screen, ScreenRule } from "./rule.js";

const MAX_SUMMARY_LENGTH = 200;

/** Reads the dialog on a screen. Where there are `rules`, they must see one too. */
export function readQuestion(
  rules: readonly ScreenRule[],
  dialogs: readonly DialogFacts[],
  screen: Screen,
): ScreenQuestion | undefined {
  if (rules.length > 0 && classifyScreen(rules, screen).state !== "blocked") return undefined;
  for (const facts of dialogs) {
    const question = readDialog(facts, screen);
    if (question) return question;
  }
  return undefined;
}

function readDialog(facts: DialogFacts, whole: Screen): ScreenQuestion | undefined {
  const part = findPart(facts, whole);
  const top = part?.drawn.search(pattern(facts.heading ?? "^")) ?? -1;
  if (!part || top < 0) return undefined;
  const { screen } = part;
  const drawn = part.drawn.slice(top);
  const rows = contentOf(facts, drawn);
  const found = findChoices(facts, rows, screen);
  const text = found && dedent(rows.slice(0, found.start));
  if (!text) return undefined;

  const holds = (test: DialogFacts["truncated"]): boolean =>
    typeof test === "object" ? matchesScreen(test, screen) : Boolean(test);
  const keys = !found.unsure && holds(facts.keys?.when ?? true) ? facts.keys : undefined;
  const options = found.choices.map(({ label, description }, place): ScreenOption => {
    const presses = keys && keysFor(place, found, keys);
    return {
      key: String(place + 1),
      label,
      ...(description && { description }),
      ...(presses && { keys: presses }),
    };
  });
  return {
    summary: summarise(facts, drawn, text),
    text,
    options,
    ...(keys?.deny && { denyKeys: keys.deny }),
    ...(keys?.endsDenial && { endsDenial: true }),
    ...(holds(facts.truncated) && { truncated: true }),
  };
}

function keysFor(
  place: number,
  { choices, arrows: [back, on] }: Choices,
  { pick = {}, typed }: DialogKeys,
): string[] | undefined {
  const label = choices[place]?.label ?? "";
  if (typed !== undefined && pattern(typed).test(label)) return undefined;
  if (pick === "number") return place < 9 ? [String(place + 1)] : undefined;
  if (pick !== "arrows") return Object.hasOwn(pick, label) ? [String(pick[label])] : undefined;

  const from = choices.findIndex(({ highlighted }) => highlighted);
  if (from < 0 || from !== choices.findLastIndex(({ highlighted }) => highlighted))
    return undefined;
  return [...Array<string>(Math.abs(place - from)).fill(place < from ? back : on), "enter"];
}

/** Joins rows without their common indent, and with no more than one blank row in a run. */
function dedent(rows: string[]): string {
  const indent = rows.reduce(
    (least, row) => (row === "" ? least : Math.min(least, row.search(/\S/))),
    Number.POSITIVE_INFINITY,
  );
  const text = rows.map((row) => row.slice(indent)).join("\n");
  return text
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+/, "")
    .trimEnd();
}

function summarise(facts: DialogFacts, drawn: string, text: string): string {
  const groups = facts.summary ? pattern(facts.summary).exec(drawn)?.slice(1) : undefined;
  const parts = groups?.flatMap((group) => oneLine(contentOf(facts, group ?? "")) || []) ?? [];
  // Of several parts the first is a heading, which may come from the middle of a sentence.
  if (parts[0] && parts.length > 1)
    parts[0] = parts[0].replace(/^./, (first) => first.toUpperCase());
  const rows = text.split("\n");
  const line =
    parts.join(": ") || oneLine([rows.find((row) => row.endsWith("?")) ?? rows[0] ?? ""]);
  const letters = [...line];
  if (letters.length <= MAX_SUMMARY_LENGTH) return line;
  return `${letters.slice(0, MAX_SUMMARY_LENGTH - 1).join("")}…`;
}

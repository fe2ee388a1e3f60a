const MAX_LABEL_LENGTH = 80;
const MAX_LINE_LENGTH = 200;
const CONTROL_CHARACTERS = /\p{Cc}/gu;
/** Node's `stripVTControlCharacters` takes many seconds over 80 kB of text that is made to slow it. */
const SEQUENCES =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: it finds escape sequences
  /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b(?:[()#][0-~]|[78=>cDEM])/g;

/** Text that is safe to show on a terminal: trimmed, without control characters, and bounded. */
export function plainText(text: string, maxCodePoints = MAX_LABEL_LENGTH, gap = ""): string {
  const clean = text.replace(CONTROL_CHARACTERS, gap).trim();
  if (clean.length <= maxCodePoints) return clean;
  // A code point takes two units at most, so the rest of a huge text need not be walked.
  return [...clean.slice(0, maxCodePoints * 2)].slice(0, maxCodePoints).join("").trimEnd();
}

/** As {@link plainText}, with nothing in place of a blank. */
export function optionalLabel(text: string | undefined): string | undefined {
  return text === undefined ? undefined : plainText(text) || undefined;
}

/** Text of several lines, with nothing in it that a terminal would act on. */
export function plainLines(text: string): string {
  return text
    .replace(SEQUENCES, "")
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "");
}

/** The start of an agent's text, as one plain line. `…` marks a cut. */
export function oneLine(text = ""): string | undefined {
  const start = text.trim().slice(0, MAX_LINE_LENGTH * 20);
  const whole = plainLines(start).replace(/\s+/g, " ").trim();
  const line = plainText(whole, MAX_LINE_LENGTH);
  return line === whole ? line || undefined : `${line}…`;
}

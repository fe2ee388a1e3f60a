const MAX_LABEL_LENGTH = 80;
const CONTROL_CHARACTERS = /\p{Cc}/gu;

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

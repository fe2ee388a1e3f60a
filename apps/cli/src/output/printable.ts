/** Replaces what a terminal would act on, line breaks and direction overrides included, with `�`. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
}

/** An agent's text must not act on a terminal, so of the controls only tabs and newlines stay. */
export function printAnswer(text: string): void {
  const lines = text.trimEnd().split(/\r?\n/);
  const safe = lines.map((line) => line.split("\t").map(printable).join("\t"));
  process.stdout.write(`${safe.join("\n")}\n`);
}

/** On one line by default. JSON itself leaves DEL and the C1 controls bare, and a terminal acts on those. */
export function printJson(value: unknown, indent?: number): void {
  const text = JSON.stringify(value, undefined, indent).replace(
    /[\x7f-\x9f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );
  process.stdout.write(`${text}\n`);
}

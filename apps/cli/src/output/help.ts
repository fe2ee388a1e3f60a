/** The closing section of a command's help, from command lines and what each is for. */
export function examples(purposes: Record<string, string>): string {
  const width = Math.max(...Object.keys(purposes).map((line) => line.length));
  const lines = Object.entries(purposes).map(([line, purpose]) =>
    `  ${line.padEnd(width)}  ${purpose && `# ${purpose}`}`.trimEnd(),
  );
  return ["", "Examples:", ...lines].join("\n");
}

/** How a command for `session` begins. Advice without it would act on another server's panes. */
export function nagiFor(session: string | undefined): string {
  return session ? `nagi --session ${session}` : "nagi";
}

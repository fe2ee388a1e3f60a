/** Launch flags that are alike in what they do and in the values they take. */
export interface FlagFacts {
  /** Every spelling, such as `-m` and `--model`. */
  names: readonly string[];
  /**
   * What the flag does to the agent's rights. `either` widens or restricts, by its value.
   * `conversation` picks the conversation or belongs to its first prompt, and is never repeated.
   */
  effect: "widens" | "restricts" | "either" | "neutral" | "conversation";
  /**
   * What follows the flag. Default: nothing. The plurals take every word up to the next flag.
   * - `name`: a word such as a model or a tool, with spaces only inside brackets or quotes.
   * - `path`: a file or directory. Inline JSON in its place is never saved.
   * - `secret`: one word that is never saved.
   * - `text`: free text, such as a prompt, which is never saved.
   */
  takes?: "name" | "names" | "path" | "paths" | "secret" | "text";
  /** The value may be left out. */
  optional?: boolean;
  /**
   * Makes this entry apply to some values only; a later entry for the flag covers the others.
   * `key=` stands for that key with any value, and `*` for one part of a dotted key.
   *
   * @example ["plan", "model=", "providers.*.url="]
   */
  only?: readonly string[];
  /** It takes the agent to another directory, so it must be repeated from the one it was given in. */
  changesDirectory?: boolean;
}

/** The flags that the short form, `keepFlags`, can express: those with no value or one plain one. */
export function shortForm(flags: readonly FlagFacts[]): Record<string, "value" | "switch"> {
  const kinds = flags.flatMap(({ names, effect, takes, optional, only }) => {
    const plain = takes === undefined || takes === "name" || takes === "path";
    if (!plain || optional || only || effect === "conversation") return [];
    return names.map((name) => [name, takes ? "value" : "switch"] as const);
  });
  return Object.fromEntries(kinds);
}

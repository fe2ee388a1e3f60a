import * as v from "valibot";
import {
  count,
  list,
  optional,
  table,
  truthy,
  variable,
  variables,
  word,
  words,
} from "./fields.js";

const flagSchema = v.object({
  /** Every spelling, such as `-m` and `--model`. */
  names: words,
  /**
   * What the flag does to the agent's rights. `either` widens or restricts, by its value.
   * `conversation` picks the conversation or belongs to its first prompt, and is never repeated.
   */
  effect: v.picklist(["widens", "restricts", "either", "neutral", "conversation"]),
  /**
   * What follows the flag. Default: nothing. The plurals take every word up to the next flag.
   * - `name`: a word such as a model or a tool, with spaces only inside brackets or quotes.
   * - `path`: a file or directory. Inline JSON in its place is never saved.
   * - `secret`: one word that is never saved.
   * - `text`: free text, such as a prompt, which is never saved.
   */
  takes: optional(v.picklist(["name", "names", "path", "paths", "secret", "text"])),
  /** The value may be left out. */
  optional: optional(truthy),
  /**
   * Makes this entry apply to some values only; a later entry for the flag covers the others.
   * `key=` stands for that key with any value, and `*` for one part of a dotted key.
   *
   * @example ["plan", "model=", "providers.*.url="]
   */
  only: optional(words),
  /** It takes the agent to another directory, so it must be repeated from the one it was given in. */
  changesDirectory: optional(truthy),
});

/** Launch flags that are alike in what they do and in the values they take. */
export interface FlagFacts extends v.InferOutput<typeof flagSchema> {}

export const restoreSchema = v.object({
  /** The lowest installed integration version whose conversations can be resumed. */
  minimumVersion: count,
  /** The flags of the agent's `--help`. One that is not listed counts as unknown. */
  flags: optional(list<FlagFacts>(flagSchema)),
  /**
   * The short form of `flags`: those that are safe to repeat, and whether each takes a value.
   * An adapter that has only these has every other flag dropped.
   */
  keepFlags: table(word, v.picklist(["value", "switch"])),
  /** Subcommands that open a conversation, such as `resume`. They are no prompt. */
  subcommands: optional(words),
  /** The agent takes a prompt only after a flag, never as a bare argument. */
  noBarePrompt: optional(truthy),
  /** By default the agent runs its tools without asking, so any unknown flag holds a resume. */
  neverAsks: optional(truthy),
  /** Variables that select the config directory or profile. Never secrets. */
  keepEnv: variables,
  /** Variables that select the provider, its address or the model. They come back as they were. */
  endpointEnv: optional(variables),
  /** Variables that hold a key. They are never saved, and a missing one holds a resume. */
  credentialEnv: optional(variables),
  /** Keys that count only while an endpoint variable is set, since they serve other programs too. */
  credentialsWith: optional(table(variable, variables)),
  /**
   * For an agent whose settings name the variables that hold its keys. The pattern's first group is
   * such a name. It is looked for in the flags, and in `file` in the config directory.
   */
  credentialsNamedIn: optional(v.object({ file: word, pattern: word })),
  /** Variables whose settings may hold a secret. A missing or changed one holds a resume. */
  privateEnv: optional(variables),
  /** Which reference to store when a report has both. */
  prefer: v.picklist(["id", "path"]),
});

/** What a restore needs beside the resume command. */
export interface RestoreFacts extends v.InferOutput<typeof restoreSchema> {}

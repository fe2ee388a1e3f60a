import { HOST_NAME, HOST_NAME_RULE } from "@nagi/protocol/client";
import * as v from "valibot";
import { canBePrefix, DEFAULT_PREFIX } from "../terminals/prefix.js";

function oneOf<const Options extends readonly string[]>(
  options: Options,
): v.PicklistSchema<Options, string> {
  return v.picklist(options, `one of ${options.map((option) => `"${option}"`).join(", ")}`);
}

/** Valibot would take a list, such as `[[watch]]`, for a table whose keys are 0, 1 and so on. */
function noList<Schema extends v.GenericSchema>(
  schema: Schema,
): v.GenericSchema<v.InferInput<Schema>, v.InferOutput<Schema>> {
  return v.pipe(
    v.custom<v.InferInput<Schema>>((input) => !Array.isArray(input), "a table"),
    schema,
  );
}

type Table<Entries extends v.ObjectEntries> = v.ObjectSchema<Entries, string>;

function table<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.GenericSchema<v.InferInput<Table<Entries>>, v.InferOutput<Table<Entries>>> {
  return noList(v.object(entries, "a table"));
}

const text = v.pipe(v.string("a string"), v.nonEmpty("a string that is not empty"));
const KEY = 'a key such as "ctrl+space", "ctrl+a", "alt+n" or "f12"';
const prefix = v.pipe(v.string(KEY), v.check(canBePrefix, KEY));
const flag = v.boolean("true or false");

const word = v.pipe(v.string("a string"), v.excludes("\0", "a string without NUL"));
export const VARIABLE_NAME: RegExp = /^[A-Za-z_]\w*$/;
const COMMAND = 'a list of words, such as ["firejail", "AGENT"]';
const NAME = 'named with up to 32 letters, digits, "_" and "-"';

/** Strict, because a misspelt `command` would start the agent outside its sandbox. */
const profile = v.strictObject(
  {
    agent: text,
    command: v.optional(
      v.pipe(
        v.array(word, COMMAND),
        v.check(([first]) => Boolean(first), COMMAND),
      ),
    ),
    env: v.optional(
      noList(
        v.record(v.pipe(v.string(), v.regex(VARIABLE_NAME, "a variable's name")), word, "a table"),
      ),
    ),
  },
  "a table",
);

const PREFIX = 'a list of words, such as ["ssh", "NAME"]';
const hosts = noList(
  v.record(
    v.pipe(v.string(), v.regex(HOST_NAME, `named with ${HOST_NAME_RULE}`)),
    v.pipe(
      v.array(word, PREFIX),
      v.check(([first]) => Boolean(first), PREFIX),
    ),
    "a table",
  ),
);

const FILES = 'a list of paths, such as [".env"]';
const INSIDE = 'a path inside the repository, with no leading "/" or "~" and no ".."';
const pathInRepo = v.pipe(
  word,
  v.check((path) => !/^($|\/|~\/)|(^|\/)\.\.(\/|$)/.test(path), INSIDE),
);

/** Each message completes the sentence "KEY must be ...". */
export const configSchema = table({
  server: v.optional(
    table({
      /** `auto` takes tmux when a usable one is on `PATH`. */
      engine: v.optional(oneOf(["auto", "embedded", "tmux"]), "auto"),
      /** The program that panes start. Default: `SHELL`. */
      shell: v.optional(text),
    }),
    {},
  ),
  session: v.optional(table({ resume_agents_on_restore: v.optional(flag, true) }), {}),
  history: v.optional(table({ enabled: v.optional(flag, true) }), {}),
  watch: v.optional(
    table({
      /** Whether the default session also follows agents that run outside Nagi's panes. */
      outside: v.optional(flag, false),
    }),
    {},
  ),
  agents: v.optional(
    noList(
      v.record(
        v.string(),
        /** Default: as the adapter's `authority` has it. */
        table({ state_from: v.optional(oneOf(["integration", "screen"])) }),
        "a table",
      ),
    ),
    {},
  ),
  profiles: v.optional(
    noList(v.record(v.pipe(v.string(), v.regex(/^\w[\w-]{0,31}$/, NAME)), profile, "a table")),
  ),
  /** For each host, what runs a command there. */
  hosts: v.optional(hosts),
  worktrees: v.optional(
    table({
      /** The folder that they are made in, from the repository's main checkout. */
      directory: v.optional(v.pipe(word, v.nonEmpty("a string that is not empty")), ".."),
      /** Ignored files to copy into a new one, as git's glob patterns. */
      copy: v.optional(v.array(pathInRepo, FILES), []),
      /** A line for `/bin/sh`, run in a new one. Empty for none. */
      setup: v.optional(word, ""),
      /** Whether to warn when an agent starts in a checkout that has one already. */
      warn_shared: v.optional(flag, true),
    }),
    {},
  ),
  ui: v.optional(
    table({
      prefix: v.optional(prefix, DEFAULT_PREFIX),
      /** Embedded engine: keep the bottom row for Nagi's keys while a pane is on screen. */
      key_bar: v.optional(flag, true),
    }),
    {},
  ),
  notifications: v.optional(
    table({
      on_blocked: v.optional(flag, true),
      on_done: v.optional(flag, true),
      /** Whether a notification quotes the agent: its question, answer or error. */
      text: v.optional(flag, true),
      bell: v.optional(flag, true),
      terminal: v.optional(flag, true),
      desktop: v.optional(flag, false),
      /** A line for `/bin/sh`. Empty for none. */
      command: v.optional(v.string("a string"), ""),
    }),
    {},
  ),
});

/** `config.toml`, with the defaults filled in. */
export type Config = v.InferOutput<typeof configSchema>;

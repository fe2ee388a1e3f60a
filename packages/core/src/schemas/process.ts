import * as v from "valibot";
import {
  optional,
  type Shape,
  table,
  text,
  truthy,
  variable,
  variables,
  word,
  words,
} from "./fields.js";

const executables: Shape<readonly [string, ...string[]]> = v.tupleWithRest([word], word);
const envValue: Shape<string> = v.pipe(v.string(), v.excludes("\0"));

export const processSchema = v.object({
  /** Commands that start it; the first is the one Nagi launches. */
  executables: executables,
  /** Further names that its process or entry script goes by. */
  names: optional(words),
  /** Path fragments of its entry script, for names too common to match alone (`cli.js`). */
  scriptPaths: optional(words),
  /** Fragments of the text that its launcher has an interpreter run, as in `python3 -c TEXT ARGS`. */
  inlineScripts: optional(words),
  /** Flags and subcommands with which it holds no conversation on its terminal, such as `-p`. */
  headless: optional(words),
  /** Variables that the agent's panes need. */
  paneEnv: optional(table(variable, envValue)),
  /** Variables that it sets for its children, which must not leak from a server into panes. */
  childMarkers: optional(variables),
  /** Common variables, such as `NO_COLOR`, with the values that it gives them for its tools. */
  toolEnv: optional(table(variable, text)),
  /** It would start as usual if given `--version`, so doctor does not run it. */
  noVersionFlag: optional(truthy),
  /** Its hooks may run in a daemon that has another pane's environment. */
  sharedDaemon: optional(truthy),
  /** An argument that only that daemon has, which tells it from a headless run outside the panes. */
  daemonArgument: optional(word),
  /**
   * The start sources with which it changes conversation while running. Any other start is taken
   * for a nested run, unless the report's ancestors show otherwise. Default: any newer conversation
   * is followed.
   */
  switchSources: optional(words),
});

/** How to recognise a running agent. */
export interface ProcessFacts extends v.InferOutput<typeof processSchema> {}

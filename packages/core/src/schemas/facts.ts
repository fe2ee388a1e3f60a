import * as v from "valibot";
import type { InputFacts } from "../screen/input.js";
import type { ScreenRule } from "../screen/rule.js";
import { type EventTable, eventTableSchema } from "./events.js";
import { count, list, optional, type Shape, unchecked, word, words, yesOrNo } from "./fields.js";
import { ID_PATTERN, ID_RULE } from "./names.js";
import { type ProcessFacts, processSchema } from "./process.js";
import { type RestoreFacts, restoreSchema } from "./restore.js";
import { type StatusFileFacts, statusFileSchema } from "./status-file.js";

const id: Shape<string> = v.pipe(v.string(), v.regex(ID_PATTERN, `is not ${ID_RULE}`));
const authoritySchema = v.picklist(["lifecycle", "session"]);

/** Who authors a pane's state: the integration (`lifecycle`), or the screen rules (`session`). */
export type Authority = v.InferOutput<typeof authoritySchema>;

/** `findRuleFault` checks a rule, with better messages than a schema here would give. */
const screenRule = unchecked<ScreenRule>();

export const factsSchema = v.object({
  id,
  displayName: word,
  /** Other labels that reports may use for this agent. */
  aliases: words,
  /** The integration version: the major version of the adapter's package. */
  version: count,
  authority: authoritySchema as Shape<Authority>,
  /** It has screen rules and no integration, so there is nothing to install. Its `authority` is `session`. */
  screenOnly: optional(yesOrNo),
  process: processSchema as Shape<ProcessFacts>,
  restore: restoreSchema as Shape<RestoreFacts>,
  /** Rules that read the state from the screen, if the agent has any. */
  screen: optional(list(screenRule)),
  /** How its dialogs and its prompt box are drawn. `findInputFault` checks these. */
  input: optional(unchecked<InputFacts>()),
  statusFile: optional(statusFileSchema as Shape<StatusFileFacts>),
  /** How a shell hook's events become reports. Plugins have none. */
  events: optional(eventTableSchema as Shape<EventTable>),
});

/** The part of an adapter that is plain data, and so can come from another process as JSON. */
export interface AdapterFacts extends Readonly<v.InferOutput<typeof factsSchema>> {}

import * as v from "valibot";
import {
  list,
  optional,
  text,
  truthy,
  unchecked,
  variable,
  word,
  words,
  yesOrNo,
} from "./fields.js";
import { EFFECTS } from "./names.js";

const conditionSchema = v.intersect([
  v.union([v.object({ field: word }), v.object({ env: variable })]),
  v.union([
    v.object({ is: list(v.union([v.string(), v.boolean()])) }),
    v.object({ present: yesOrNo }),
  ]),
]);

/**
 * A test of one payload field or one variable of the hook's environment.
 * `is` lists the values that pass; `present` asks only whether it has a value at all.
 */
export type Condition = v.InferOutput<typeof conditionSchema>;

const conditions = list<Condition>(conditionSchema);

const effectSchema = v.picklist(EFFECTS);

/**
 * What an event means. The pane is blocked while a prompt is open, else working while a turn is.
 *
 * - `identify`: names the pane's conversation.
 * - `begin`: names a new conversation that cannot be resumed yet. Until an `identify` or a turn
 *   follows, a restart starts the agent afresh. Every effect below reports a state.
 * - `work`: a turn is under way.
 * - `finish`: the turn is over, unless a subagent is running, whose own end looks the same.
 * - `fail`: a running subagent is over, or if there is none, the turn.
 * - `abort`: the turn is over, and its subagents with it.
 * - `continue`: the turn is over, but another follows at once.
 * - `ask`, `answer`: a prompt to the user opens, closes.
 * - `enter`, `leave`: a subagent starts, ends.
 * - `release`: the agent quits, unless a newer conversation has taken over.
 */
export type Effect = v.InferOutput<typeof effectSchema>;

const eventRuleSchema = v.object({
  /** Names of events. */
  on: words,
  /** All must hold. */
  when: optional(conditions),
  /** Applied in order. */
  does: list<Effect>(effectSchema),
  /** The field that pairs an `ask` with its `answer`. Default: there is one prompt at a time. */
  prompt: optional(unchecked<string>()),
  /** The event may carry the previous conversation's id, which is then not reported. */
  staleSession: optional(truthy),
  /**
   * Skip what `identify` otherwise costs: recording the hook's parent processes,
   * by which the server tells a nested run. For events that come with every tool call.
   */
  frequent: optional(truthy),
});

export interface EventRule extends v.InferOutput<typeof eventRuleSchema> {}

export const eventTableSchema = v.object({
  /** The fields that may hold the conversation id; the first with a value counts. */
  sessionId: words,
  /** The field that holds the event's name. Default: `hook_event_name`, else `hookEventName`. */
  eventField: optional(word),
  /** Each registered command tells the script its event, for payloads that do not name it so. */
  eventFromRegistration: optional(truthy),
  /** The field that holds the transcript's path. It is reported with the conversation's id. */
  transcriptPath: optional(word),
  /** The field that says why a conversation began. Default: `source`. */
  startSource: optional(word),
  /** The field that holds the agent's directory. Default: `cwd`. */
  cwd: optional(word),
  /** Ids that the agent sends before it has a real one. */
  placeholders: optional(list(text)),
  /** The field that names the turn, where events of one turn can overtake the next one's. */
  turn: optional(unchecked<string>()),
  /** Signs that it is not the pane's own agent speaking. An event that meets all of one list is dropped. */
  foreign: optional(list(conditions)),
  /** The first rule that fits applies. */
  rules: list<EventRule>(eventRuleSchema),
});

/**
 * How a shell hook's events become reports. It is plain data, because the script carries a copy.
 * A nested field is named by its keys joined with dots, such as `session.id`.
 */
export interface EventTable extends v.InferOutput<typeof eventTableSchema> {}

import { AGENT_STATES } from "@nagi/protocol/client";
import * as v from "valibot";
import { list, optional, table, text, word } from "./fields.js";

export const statusFileSchema = v.object({
  /** In the config directory. `{pid}` stands for the agent's process id. */
  path: word,
  /** The first rule whose fields all have these values gives the state. With none, it is not known. */
  rules: list(v.object({ when: table(word, text), state: v.picklist(AGENT_STATES) })),
  /** The field with the conversation's id. Outside Nagi's panes, no hook may have named that. */
  conversation: optional(word),
  /** The field that says what a blocked agent waits for. */
  waitsFor: optional(word),
  /** The field that, on Linux, repeats the start time in the process's `/proc/<pid>/stat`. */
  startTicks: optional(word),
  /** The dialogs that it does not tell of, such as `the question about trusting a folder`. */
  blindSpot: optional(word),
  /**
   * The agent may hand its conversation to another process, whose file is in the same folder. Its
   * own file then gains the field `from`, and the other's has the same value in the field `to`.
   */
  handover: optional(v.object({ from: word, to: word })),
});

/** A JSON file in which an agent keeps its own status. It settles what the screen leaves open. */
export interface StatusFileFacts extends v.InferOutput<typeof statusFileSchema> {}

import { parseId } from "@nagi/protocol";
import * as v from "valibot";
import { isConversationId, isConversationPath } from "../model/conversation.js";
import { launchSchema } from "../model/launch.js";
import { optionalLabel } from "../support/plain-text.js";

/** Raised when an older server could no longer read the file rightly. */
export const FORMAT_VERSION = 1;

/** In a file that was edited by hand, `null` means the same as no value. */
function optional<Output>(
  schema: v.GenericSchema<unknown, Output>,
): v.OptionalSchema<v.GenericSchema<unknown, Output | undefined>, undefined> {
  return v.optional(
    v.pipe(
      v.nullable(schema),
      v.transform((value) => value ?? undefined),
    ),
  );
}

const label = optional(
  v.pipe(
    v.string(),
    v.transform((text) => optionalLabel(text)),
  ),
);
const counter = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(2 ** 40));

export const conversationSchema = v.pipe(
  v.object({
    agent: v.string(),
    id: optional(v.pipe(v.string(), v.check(isConversationId, "not a session id"))),
    path: optional(v.pipe(v.string(), v.check(isConversationPath, "not an absolute path"))),
    transcript: v.fallback(v.optional(v.pipe(v.string(), v.check(isConversationPath))), undefined),
    fresh: optional(v.boolean()),
    launch: optional(launchSchema),
  }),
  v.check(({ id, path }) => id !== undefined || path !== undefined, "it has no id or path"),
);

const paneSchema = v.object({
  id: v.string(),
  cwd: v.string(),
  label,
  name: label,
  agent_names: v.fallback(v.optional(v.array(v.string())), undefined),
  session: optional(conversationSchema),
  unread: v.fallback(v.optional(v.boolean()), undefined),
  turn: v.fallback(v.optional(v.picklist(["running", "cut_off"])), undefined),
});

const workspaceSchema = v.pipe(
  v.object({
    id: v.pipe(v.string(), v.regex(/^[^:]+$/, "a workspace id is not valid")),
    label,
    next_pane: counter,
    active_pane: optional(v.string()),
    layout: optional(v.string()),
    panes: v.array(paneSchema),
  }),
  v.check(
    ({ id, panes }) =>
      panes.every((pane) => pane.id.startsWith(`${id}:p`) && parseId(pane.id) !== undefined),
    "a pane id is not valid",
  ),
);

export const savedSessionSchema = v.pipe(
  v.object({
    version: v.literal(FORMAT_VERSION),
    next_workspace: counter,
    focused_workspace: optional(v.string()),
    workspaces: v.array(workspaceSchema),
    /** The history's keys for the agents that have exited, and are not dismissed yet. */
    exited: v.fallback(v.optional(v.array(v.pipe(v.string(), v.hexadecimal()))), undefined),
  }),
  v.check(({ workspaces }) => {
    const ids = workspaces.flatMap(({ id, panes }) => [id, ...panes.map((pane) => pane.id)]);
    return new Set(ids).size === ids.length;
  }, "an id occurs twice"),
);

/** What `session.json` holds: all that outlives the processes. */
export type SavedSession = v.InferOutput<typeof savedSessionSchema>;

export const EMPTY_SESSION: SavedSession = {
  version: FORMAT_VERSION,
  next_workspace: 1,
  workspaces: [],
};

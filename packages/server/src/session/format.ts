import { parseId } from "@nagi/protocol";
import * as v from "valibot";
import { launchSchema } from "../conversations/launch.js";
import { optionalLabel } from "../plain-text.js";
import { isSessionId, isSessionPath } from "../state/sessions.js";

/** Raised when an older server could no longer read the file rightly. */
export const FORMAT_VERSION = 1;

const label = v.optional(
  v.pipe(
    v.string(),
    v.transform((text) => optionalLabel(text)),
  ),
);
const counter = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(2 ** 40));

const sessionSchema = v.pipe(
  v.object({
    agent: v.string(),
    id: v.optional(v.pipe(v.string(), v.check(isSessionId))),
    path: v.optional(v.pipe(v.string(), v.check(isSessionPath))),
    launch: v.optional(launchSchema),
  }),
  v.check(({ id, path }) => id !== undefined || path !== undefined),
);

const paneSchema = v.object({
  id: v.string(),
  cwd: v.string(),
  label,
  name: label,
  // One reference that cannot be used is no reason to lose the other panes.
  session: v.fallback(v.optional(sessionSchema), undefined),
});

const workspaceSchema = v.pipe(
  v.object({
    id: v.pipe(v.string(), v.regex(/^[^:]+$/, "a workspace id is not valid")),
    label,
    next_pane: counter,
    active_pane: v.optional(v.string()),
    layout: v.optional(v.string()),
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
    focused_workspace: v.optional(v.string()),
    workspaces: v.array(workspaceSchema),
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

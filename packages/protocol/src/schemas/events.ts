import * as v from "valibot";
import { hostSchema, paneSchema, turnFields, workspaceSchema } from "./entities.js";
import { agentStatus, dictionary, optionalText, text } from "./fields.js";

const paneIds = { pane_id: text, workspace_id: text };

const statusFields = {
  ...paneIds,
  agent_status: agentStatus,
  agent: optionalText,
  title: optionalText,
  display_agent: optionalText,
  state_labels: v.optional(dictionary(text)),
  ...turnFields,
};

type NamedEventSchema<Name extends string, Fields extends v.ObjectEntries> = v.ObjectSchema<
  {
    event: v.LiteralSchema<Name, undefined>;
    data: v.ObjectSchema<{ type: v.LiteralSchema<Name, undefined> } & Fields, undefined>;
  },
  undefined
>;

/** Events with underscores repeat their name as `data.type`. */
function namedEvent<const Name extends string, Fields extends v.ObjectEntries>(
  name: Name,
  fields: Fields,
): NamedEventSchema<Name, Fields> {
  return v.object({ event: v.literal(name), data: v.object({ type: v.literal(name), ...fields }) });
}

const statusEventSchema = v.object({
  event: v.literal("pane.agent_status_changed"),
  data: v.object(statusFields),
});

/** What `events.wait` answers with. */
export const matchedEventSchema = namedEvent("pane_agent_status_changed", statusFields);

export const eventSchema = v.variant("event", [
  statusEventSchema,
  namedEvent("workspace_created", { workspace: workspaceSchema }),
  namedEvent("workspace_updated", { workspace: workspaceSchema }),
  namedEvent("workspace_closed", { workspace_id: text }),
  namedEvent("pane_created", { pane: paneSchema }),
  namedEvent("pane_updated", { pane: paneSchema }),
  namedEvent("pane_focused", paneIds),
  namedEvent("pane_closed", paneIds),
  namedEvent("pane_exited", paneIds),
  namedEvent("pane_agent_detected", { ...paneIds, agent: optionalText }),
  // An agent that nobody is looking at became blocked or done. The flags are the user's settings.
  namedEvent("pane_notification", {
    ...paneIds,
    agent_status: v.picklist(["blocked", "done"]),
    title: text,
    body: text,
    bell: v.boolean(),
    terminal: v.boolean(),
    host: optionalText,
  }),
  namedEvent("host_updated", { host: hostSchema }),
  namedEvent("host_removed", { name: text }),
  // `history.left` may now give another answer.
  namedEvent("history_changed", {}),
  // Only after `pane.attach`. The first one repaints the screen and its modes.
  namedEvent("pane_output", { pane_id: text, text }),
]);

export const subscriptionSchema = v.variant("type", [
  v.object({
    type: v.literal("pane.agent_status_changed"),
    /** Default: every pane, present and future. */
    pane_id: optionalText,
    /** Only this status. If it already holds, the event comes at once. */
    agent_status: v.optional(agentStatus),
  }),
  v.object({
    type: v.picklist([
      "workspace.created",
      "workspace.updated",
      "workspace.closed",
      "pane.created",
      "pane.updated",
      "pane.focused",
      "pane.closed",
      "pane.exited",
      "pane.agent_detected",
      "pane.notification",
      "history.changed",
      "host.updated",
      "host.removed",
    ]),
  }),
]);

/** A line that a server sends unasked, after `events.subscribe` or `pane.attach`. */
export type NagiEvent = v.InferOutput<typeof eventSchema>;
export type StatusEvent = v.InferOutput<typeof statusEventSchema>;
export type Subscription = v.InferOutput<typeof subscriptionSchema>;

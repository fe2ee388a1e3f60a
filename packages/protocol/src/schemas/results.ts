import * as v from "valibot";
import {
  agentSchema,
  explanationSchema,
  hostSchema,
  paneReadSchema,
  paneSchema,
  questionSchema,
  serverInfoSchema,
  tabSchema,
  turnSchema,
  workspaceSchema,
} from "./entities.js";
import { matchedEventSchema } from "./events.js";
import { count, dictionary, optionalText, text } from "./fields.js";
import { historyEntrySchema, holdSchema } from "./history.js";

/** Set when a change was made, but could not be saved for a restart: the reason. */
const warning = optionalText;

export const ok = v.object({
  warning,
  type: v.literal("ok"),
  /** Set when a report was understood but changed nothing: the reason. */
  ignored: optionalText,
});

export const pong = v.object({
  type: v.literal("pong"),
  version: text,
  protocol: count,
  capabilities: v.nullable(dictionary(v.unknown())),
});

export const serverInfo = v.object({ type: v.literal("server_info"), server: serverInfoSchema });

export const profileList = v.object({
  type: v.literal("profile_list"),
  profiles: v.array(v.object({ name: text, agent: text })),
});

export const workspaceCreated = v.object({
  type: v.literal("workspace_created"),
  warning,
  workspace: workspaceSchema,
  tab: tabSchema,
  root_pane: paneSchema,
});

export const workspaceInfo = v.object({
  type: v.literal("workspace_info"),
  warning,
  workspace: workspaceSchema,
});

export const workspaceList = v.object({
  type: v.literal("workspace_list"),
  workspaces: v.array(workspaceSchema),
});

export const paneInfo = v.object({ type: v.literal("pane_info"), warning, pane: paneSchema });

export const paneList = v.object({ type: v.literal("pane_list"), panes: v.array(paneSchema) });

export const paneRead = v.object({ type: v.literal("pane_read"), read: paneReadSchema });

export const attach = v.variant("type", [
  // The embedded engine: `pane_output` events follow on this connection.
  v.object({ type: v.literal("attach_started"), pane: paneSchema }),
  // The tmux engine: the client runs this command on its own terminal.
  v.object({ type: v.literal("attach_command"), argv: v.array(text) }),
]);

export const agentInfo = v.object({ type: v.literal("agent_info"), agent: agentSchema });

export const agentList = v.object({ type: v.literal("agent_list"), agents: v.array(agentSchema) });

export const agentRead = v.object({
  type: v.literal("agent_read"),
  pane_id: text,
  /** Oldest first. */
  turns: v.array(turnSchema),
});

export const agentTurn = v.object({
  type: v.literal("agent_turn"),
  pane_id: text,
  /** `sent`: the caller did not wait. `blocked`: it needs a person. `exited`: the agent is gone. */
  outcome: v.picklist(["sent", "answered", "blocked", "interrupted", "failed", "exited"]),
  /** Whether anything was typed. */
  sent: v.boolean(),
  /** Whole. A turn that did not end well may have one too. */
  answer: optionalText,
  question: v.optional(questionSchema),
  /** Why there is no answer, in a sentence. */
  reason: optionalText,
});

export const agentExplain = v.object({
  type: v.literal("agent_explain"),
  explain: explanationSchema,
});

export const agentStarted = v.object({
  type: v.literal("agent_started"),
  warning,
  agent: agentSchema,
  argv: v.array(text),
});

export const agentFocused = v.object({
  type: v.literal("agent_focused"),
  /** Absent when no agent needs attention. */
  agent: v.optional(agentSchema),
});

export const hostList = v.object({ type: v.literal("host_list"), hosts: v.array(hostSchema) });

export const hostInfo = v.object({ type: v.literal("host_info"), host: hostSchema });

export const watchExplain = v.object({
  type: v.literal("watch_explain"),
  processes: v.array(
    v.object({
      pid: count,
      agent: v.optional(text),
      /** Its row, if it is watched. */
      pane_id: v.optional(text),
      /** Why it is not, as the end of a sentence. */
      reason: v.optional(text),
    }),
  ),
});

export const historyList = v.object({
  type: v.literal("history_list"),
  /** Newest first. */
  conversations: v.array(historyEntrySchema),
});

export const historyForgotten = v.object({ type: v.literal("history_forgotten"), count });

export const resumed = v.variant("type", [
  v.object({
    type: v.literal("conversation_resumed"),
    warning,
    pane: paneSchema,
    /** Set when it was running already, and nothing was started. */
    was_running: v.optional(v.boolean()),
    /** Sentences on what differs, although not enough to hold the resume. */
    notes: v.array(text),
  }),
  // Nothing was started.
  v.object({ type: v.literal("conversation_held"), hold: holdSchema }),
]);

export const subscriptionStarted = v.object({ type: v.literal("subscription_started") });

export const waitMatched = v.object({ type: v.literal("wait_matched"), event: matchedEventSchema });

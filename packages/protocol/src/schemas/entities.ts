import * as v from "valibot";
import { READ_SOURCES } from "../constants.js";
import {
  agentState,
  agentStatus,
  count,
  dictionary,
  optionalFlag,
  optionalText,
  text,
} from "./fields.js";

const conversationSchema = v.object({
  source: text,
  agent: text,
  kind: v.picklist(["id", "path"]),
  value: text,
});

export const questionSchema = v.object({
  /** Changes with the dialog. */
  id: text,
  text,
  options: v.array(v.object({ key: text, label: text })),
  /** Set when the agent's screen shows only a part of it. It can then be declined, not approved. */
  truncated: optionalFlag,
});

export const turnSchema = v.object({
  /** Tells it from the other turns of its conversation. */
  id: optionalText,
  /** What the user asked. Absent if the turn began further back than is read. */
  prompt: optionalText,
  /** The last thing that the agent said in the turn. */
  answer: optionalText,
  /** Absent while the turn runs, and if the agent did not record its end. */
  outcome: v.optional(v.picklist(["answered", "interrupted", "failed"])),
  /** Why it failed. */
  error: optionalText,
});

/** What an agent is at, in its own words. */
export const turnFields = {
  /** One line: the question if blocked, the prompt if working, else the error or the answer's start. */
  summary: optionalText,
  /** Only while it is blocked. */
  question: v.optional(questionSchema),
  /** How the last turn ended. */
  outcome: v.optional(v.picklist(["answered", "interrupted", "failed", "exited"])),
};

const paneFields = {
  pane_id: text,
  terminal_id: text,
  workspace_id: text,
  tab_id: text,
  focused: v.boolean(),
  agent_status: agentStatus,
  revision: count,
  cwd: optionalText,
  foreground_cwd: optionalText,
  /** The agent's id, or the label that a custom source reported. */
  agent: optionalText,
  /** The name given to `agent.start`. */
  name: optionalText,
  /** The profile in `config.toml` that the agent runs under. */
  profile: optionalText,
  title: optionalText,
  terminal_title: optionalText,
  display_agent: optionalText,
  /** Text to show in place of a status, by status. */
  state_labels: v.optional(dictionary(text)),
  tokens: v.optional(dictionary(text)),
  agent_session: v.optional(conversationSchema),
  /** When `agent_status` began, in epoch milliseconds. */
  status_since_ms: v.optional(v.number()),
  /** Whether a restart would bring the conversation back. */
  resumable: optionalFlag,
  /** The `message` of the report that set the state. */
  message: optionalText,
  ...turnFields,
  /** Set when `agent.answer` can pick an option of `question`, or decline it. */
  answerable: optionalFlag,
  /** The conversation's title, else its first prompt. */
  topic: optionalText,
  /** Set while the user has yet to look. */
  unread: optionalFlag,
  /** The name of the git repository that the agent works in. Its worktrees share that name. */
  repo: optionalText,
  branch: optionalText,
  /** Where it runs: in a pane of Nagi's, in the user's own tmux, or in any other terminal. */
  place: v.optional(v.picklist(["pane", "tmux", "terminal"])),
  /** What Nagi cannot see of it in that place, as a sentence. */
  blind_spot: optionalText,
  /** The host that it runs on, unless that is this machine. Its ids then start with `HOST/`. */
  host: optionalText,
  /** Set while its host cannot be reached. Its status is then `unknown`. */
  stale: optionalFlag,
};

export const paneSchema = v.object({ ...paneFields, label: optionalText });

export const agentSchema = v.object({ ...paneFields, screen_detection_skipped: optionalFlag });

export const hostSchema = v.object({
  name: text,
  /** What runs a command there. */
  command: v.array(text),
  /** `no_server`: the machine answers, but no server runs there. */
  state: v.picklist(["connecting", "connected", "no_server", "lost"]),
  /** Why it is not connected, and what to do. */
  problem: optionalText,
  version: optionalText,
  agents: v.array(agentSchema),
});

const groupFields = {
  workspace_id: text,
  number: count,
  label: text,
  focused: v.boolean(),
  pane_count: count,
  /** The most urgent status among its panes: blocked, done, working, idle, unknown. */
  agent_status: agentStatus,
};

export const workspaceSchema = v.object({ ...groupFields, tab_count: count, active_tab_id: text });

export const tabSchema = v.object({ tab_id: text, ...groupFields });

export const readFormatSchema = v.picklist(["text", "ansi"]);

export const paneReadSchema = v.object({
  pane_id: text,
  workspace_id: text,
  tab_id: text,
  source: v.picklist(READ_SOURCES),
  format: readFormatSchema,
  text,
  revision: count,
  truncated: v.boolean(),
  /** Set when the lines asked for reach above the alternate screen, which has no scrollback. */
  alternate_screen: optionalFlag,
});

const ruleFields = {
  id: text,
  priority: v.number(),
  region: text,
  state: text,
  /** The text that the rule matched. */
  evidence: optionalText,
};

export const explanationSchema = v.object({
  pane_id: optionalText,
  agent: v.nullish(text),
  state: agentState,
  agent_status: v.optional(agentStatus),
  /** Who authors the state. `source` is set for `integration` and `custom`. */
  authority: v.optional(
    v.object({
      kind: v.picklist(["integration", "custom", "screen", "none"]),
      source: optionalText,
      /** Why it is this author, in a sentence. */
      reason: optionalText,
    }),
  ),
  agent_session: v.optional(conversationSchema),
  /** The matched rule saw the state itself, not just the absence of another. */
  visible: optionalFlag,
  /** The matched rule keeps the previous state, as under a transcript viewer. */
  hold: optionalFlag,
  /** The screen shows a dialog or menu that takes no text. */
  modal: optionalFlag,
  matched_rule: v.nullish(v.object(ruleFields)),
  evaluated_rules: v.array(v.object({ ...ruleFields, matched: v.boolean() })),
  /** Why the state holds although no rule matched. */
  fallback_reason: v.nullish(text),
  screen_detection_skipped: v.boolean(),
  /** Where the rules came from: `built-in`, or the path of the user's override. */
  manifest_source: v.nullish(text),
  /** The latest reports that changed nothing, oldest first. */
  ignored_reports: v.optional(
    v.array(
      v.object({
        at_ms: v.number(),
        method: text,
        source: text,
        agent: optionalText,
        state: v.optional(agentState),
        reason: text,
      }),
    ),
  ),
  /** The running agent's config directory has no integration. `fix` is the command to run. */
  missing_integration: v.optional(v.object({ config_dir: text, fix: text })),
  warnings: v.optional(v.array(text)),
});

export const serverInfoSchema = v.object({
  pid: count,
  version: text,
  protocol: count,
  engine: v.picklist(["embedded", "tmux"]),
  socket_path: text,
  /** In epoch milliseconds. */
  started_at_ms: v.number(),
  workspace_count: count,
  pane_count: count,
  /** What the user should know, such as a saved session that was set aside. */
  warnings: v.array(text),
  /** What its start did with the saved conversations. The `interrupted` are among the `resumed`. */
  restored: v.optional(v.object({ resumed: count, interrupted: count, held: count })),
});

/** The conversation that a pane would resume. */
export type AgentSessionInfo = v.InferOutput<typeof conversationSchema>;
/** What a blocked agent asks. */
export type Question = v.InferOutput<typeof questionSchema>;
export type PaneInfo = v.InferOutput<typeof paneSchema>;
/** A pane that has an agent or a name. */
export type AgentInfo = v.InferOutput<typeof agentSchema>;
/** Another machine or a container, with its agents. */
export type HostInfo = v.InferOutput<typeof hostSchema>;
export type WorkspaceInfo = v.InferOutput<typeof workspaceSchema>;
export type TabInfo = v.InferOutput<typeof tabSchema>;
export type PaneRead = v.InferOutput<typeof paneReadSchema>;
/** Why a pane shows the state that it does. */
export type Explanation = v.InferOutput<typeof explanationSchema>;
export type ServerInfo = v.InferOutput<typeof serverInfoSchema>;

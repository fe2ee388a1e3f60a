import type {
  AgentInfo,
  HostInfo,
  Method,
  PaneInfo,
  Result,
  ServerInfo,
  WorkspaceInfo,
} from "@nagi/protocol/client";
import { colors } from "../../output/colors.js";
import { printable } from "../../output/printable.js";
import { type Cell, shortCell } from "../../output/table.js";
import { timeSince } from "../../output/time.js";
import { viewExplanation } from "./explanation.js";
import { type Columns, fields, shortPath, statusCell, table } from "./layout.js";
import { viewQuestion } from "./question.js";

type Pane = PaneInfo & AgentInfo;

const MAX_TOPIC_COLUMNS = 24;

const WORKSPACE_COLUMNS: Columns<WorkspaceInfo> = {
  WORKSPACE: ({ workspace_id, focused }) => (focused ? `${workspace_id} *` : workspace_id),
  NUMBER: ({ number }) => String(number),
  STATE: ({ agent_status }) => statusCell(agent_status),
  PANES: ({ pane_count }) => String(pane_count),
  LABEL: ({ label }) => label,
};

const HOST_COLUMNS: Columns<HostInfo> = {
  HOST: ({ name }) => name,
  STATE: ({ state }) => ({
    text: state.replace("_", " "),
    paint: state === "connected" ? colors.green : colors.yellow,
  }),
  AGENTS: ({ state, agents }) => (state === "connected" ? String(agents.length) : undefined),
  VERSION: ({ version }) => version,
  COMMAND: ({ command }) => command.join(" "),
};

const PANE_COLUMNS: Columns<Pane> = {
  HOST: ({ host }) => host,
  PANE: ({ pane_id, focused }) => (focused ? `${pane_id} *` : pane_id),
  NAME: ({ name, label }) => name ?? label,
  AGENT: agentName,
  PROFILE: ({ profile }) => profile,
  PLACE: ({ place }) => (place === "pane" ? undefined : place),
  STATE: (pane) => (agentName(pane) || pane.name ? status(pane) : undefined),
  FOR: (pane) => (agentName(pane) ? since(pane) : undefined),
  RESUMES: ({ resumable }) => (resumable ? "yes" : undefined),
  DIRECTORY: directory,
  BRANCH: ({ branch }) => branch,
  TITLE: ({ title, topic }) => title ?? (topic && shortCell(topic, MAX_TOPIC_COLUMNS)),
  TOKENS: tokens,
  SUMMARY: ({ summary, message, blind_spot }) => summary ?? message ?? blind_spot,
};

/** A result as a person reads it. */
export function viewResult(result: Result<Method>): string {
  switch (result.type) {
    case "workspace_list":
      return result.workspaces.length > 0
        ? table(result.workspaces, WORKSPACE_COLUMNS)
        : "No workspaces. Open one with: nagi workspace create\n";
    case "pane_list":
      return result.panes.length > 0
        ? table(result.panes, PANE_COLUMNS)
        : "No panes. Open one with: nagi workspace create\n";
    case "agent_list":
      return result.agents.length > 0
        ? table(result.agents, PANE_COLUMNS)
        : "No agents. Start one with: nagi agent start NAME -- COMMAND\n";
    case "host_list":
      return result.hosts.length > 0
        ? table(result.hosts, HOST_COLUMNS) +
            result.hosts.map(({ problem }) => (problem ? `${printable(problem)}\n` : "")).join("")
        : "No hosts. Add one with: nagi host add NAME\n";
    case "workspace_info":
      return table([result.workspace], WORKSPACE_COLUMNS);
    case "workspace_created":
      return viewPane(result.root_pane);
    case "pane_info":
      return viewPane(result.pane);
    case "conversation_resumed":
      return viewPane(result.pane) + result.notes.map((note) => `${printable(note)}\n`).join("");
    case "agent_info":
    case "agent_started":
    case "agent_focused":
      return result.agent ? viewPane(result.agent) : "No agent needs attention.\n";
    case "agent_explain":
      return viewExplanation(result.explain);
    case "server_info":
      return viewServer(result.server);
    default:
      return `${printable(JSON.stringify(result))}\n`;
  }
}

function viewPane(pane: Pane): string {
  const time = since(pane);
  return (
    fields({
      Pane: pane.focused ? `${pane.pane_id} (focused)` : pane.pane_id,
      Host: pane.host,
      Workspace: pane.workspace_id,
      Place: pane.place === "pane" ? undefined : pane.place,
      Name: pane.name,
      Label: pane.label,
      Agent: agentName(pane),
      Profile: pane.profile,
      State: status(pane),
      Since: time && `${time} ago`,
      Unread: pane.unread && pane.agent_status !== "done" ? "yes" : undefined,
      Summary: pane.question ? undefined : pane.summary,
      Message: pane.message,
      Limit: pane.blind_spot,
      Directory: directory(pane),
      Repository: pane.repo,
      Branch: pane.branch,
      Title: pane.title,
      Topic: pane.topic,
      "Terminal title": pane.terminal_title,
      Tokens: tokens(pane),
      Session: pane.agent_session?.value,
      Resumes: pane.agent_session && (pane.resumable ? "yes" : "no"),
    }) + (pane.question ? `\nQuestion ${pane.question.id}:\n${viewQuestion(pane.question)}\n` : "")
  );
}

function viewServer(server: ServerInfo): string {
  const summary = fields({
    Server: `running for ${timeSince(server.started_at_ms)}, pid ${server.pid}`,
    Version: server.version,
    Engine: server.engine,
    Socket: shortPath(server.socket_path),
    Workspaces: String(server.workspace_count),
    Panes: String(server.pane_count),
  });
  return summary + server.warnings.map((text) => `Warning: ${printable(text)}\n`).join("");
}

function agentName({ display_agent, agent }: Pane): string | undefined {
  return display_agent ?? agent;
}

/** A turn that did not end in an answer says so, beside the status. */
function status({ agent_status, state_labels, outcome, stale }: Pane): Cell {
  if (stale) return { text: "stale", paint: colors.dim };
  const label = state_labels?.[agent_status];
  if (!outcome || outcome === "answered") return statusCell(agent_status, label);
  const text = `${agent_status} (${label ? `${label}, ` : ""}${outcome})`;
  return { text, paint: outcome === "interrupted" ? String : colors.red };
}

function since({ status_since_ms }: Pane): string | undefined {
  return status_since_ms === undefined ? undefined : timeSince(status_since_ms);
}

function directory({ foreground_cwd, cwd, host }: Pane): string {
  const path = foreground_cwd ?? cwd ?? "";
  return host === undefined ? shortPath(path) : path;
}

function tokens(pane: Pane): string {
  return Object.entries(pane.tokens ?? {})
    .map(([name, value]) => `${name}=${value}`)
    .join(" ");
}

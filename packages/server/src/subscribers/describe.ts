import type { AgentInfo, PaneInfo, StatusEvent, WorkspaceInfo } from "@nagi/protocol";
import type { Settings } from "../config/settings.js";
import { differencesOf, profileOf } from "../conversations/holds.js";
import { presentation } from "../model/changes.js";
import { type Conversation, officialSource, type TrackedState } from "../model/tracked-state.js";
import { turnFacts } from "../model/turn.js";
import { type Pane, placeOf, terminalIdOf, type Workspace } from "../workspaces/pane.js";

export function describeConversation({
  agent,
  id,
  path,
  fresh,
}: Conversation): PaneInfo["agent_session"] {
  if (fresh) return undefined;
  const kind = path === undefined ? "id" : "path";
  return { source: officialSource(agent), agent, kind, value: path ?? id ?? "" };
}

/** Why a restart would hold the conversation, as far as that can be known now. */
export function holdsOf({ profiles }: Settings, { agent, launch }: Conversation): string[] {
  return differencesOf(launch, profileOf(launch, agent, profiles.usable));
}

/** Whether the conversation's directory has gone, or has a name that is not UTF-8. */
export function lacksDirectory({ conversation, facts }: TrackedState): boolean {
  return !!facts.missingDirectory && facts.missingDirectory === conversation?.launch?.cwd;
}

export function describePane(pane: Pane, settings: Settings): PaneInfo {
  const { workspace } = pane;
  const { state } = pane.agent;
  const { shown, conversation, facts } = state;
  const launch = (state.run ?? conversation)?.launch;
  const resumable =
    conversation !== undefined &&
    !pane.guest &&
    state.forgetAt === undefined &&
    settings.config.session.resume_agents_on_restore &&
    settings.catalog.find(conversation.agent) !== undefined &&
    holdsOf(settings, conversation).length === 0 &&
    !lacksDirectory(state) &&
    (state.confirmed || facts.resumeFault === undefined);
  return {
    pane_id: pane.id,
    terminal_id: terminalIdOf(pane),
    workspace_id: workspace.id,
    tab_id: workspace.tabId,
    focused: workspace.focused && workspace.activePane === pane,
    agent_status: shown.status,
    revision: pane.revision,
    cwd: facts.cwd,
    foreground_cwd: facts.foregroundCwd,
    label: pane.label,
    name: pane.name,
    agent: shown.agent,
    profile: launch ? launch.profile : facts.started?.cover?.profile.name,
    terminal_title: facts.terminalTitle,
    ...presentation(state),
    agent_session: conversation && describeConversation(conversation),
    status_since_ms: state.statusSince,
    resumable,
    message: state.reporter?.message,
    ...turnFacts(state),
    answerable: state.dialog?.answerable || undefined,
    topic: state.topic,
    unread: state.unread || undefined,
    repo: facts.repo,
    branch: facts.branch,
    place: placeOf(pane),
    blind_spot: blindSpotOf(pane, settings),
  };
}

/** Without its screen, some or all of an agent's dialogs go unnoticed. */
export function blindSpotOf(pane: Pane, { catalog }: Settings): string | undefined {
  const { run, reporter, screen } = pane.agent.state;
  const adapter = catalog.find(run?.agent)?.adapter;
  if (placeOf(pane) !== "terminal" || !adapter || reporter) return undefined;
  const known = screen !== undefined && screen.state !== "unknown";
  const unseen = known ? (adapter.daemon ?? adapter.statusFile)?.blindSpot : "what it is doing";
  return unseen && `In this terminal Nagi cannot see ${unseen}.`;
}

export function describeAgent(pane: Pane, settings: Settings): AgentInfo {
  const { label: _label, ...fields } = describePane(pane, settings);
  return { ...fields, screen_detection_skipped: pane.agent.state.reporter?.official || undefined };
}

export function idsOf({ id, workspace }: Pane): { pane_id: string; workspace_id: string } {
  return { pane_id: id, workspace_id: workspace.id };
}

export function describeStatus(
  pane: Pane,
  { agent, status } = pane.agent.state.shown,
): StatusEvent["data"] {
  const { title, display_agent, state_labels } = presentation(pane.agent.state, agent);
  const words = { title, display_agent, state_labels, ...turnFacts(pane.agent.state, status) };
  return { ...idsOf(pane), agent_status: status, agent, ...words };
}

export function describeWorkspace(workspace: Workspace): WorkspaceInfo {
  return {
    workspace_id: workspace.id,
    number: workspace.number,
    label: workspace.label,
    focused: workspace.focused,
    pane_count: workspace.panes.length,
    tab_count: 1,
    active_tab_id: workspace.tabId,
    agent_status: workspace.status,
  };
}

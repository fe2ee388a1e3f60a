import type {
  AgentInfo,
  AgentSessionInfo,
  PaneInfo,
  StatusEvent,
  TabInfo,
  WorkspaceInfo,
} from "@nagi/protocol";
import { differencesOf, profileOf } from "../conversations/holds.js";
import { officialSource, type Session, type Shown } from "../model/tracked-state.js";
import type { Services } from "../services.js";
import type { Pane } from "../tracking/tracked-agent.js";
import type { Registry, Workspace } from "../workspaces/registry.js";

export function describeSession({ agent, id, path }: Session): AgentSessionInfo {
  const source = officialSource(agent);
  return path === undefined
    ? { source, agent, kind: "id", value: id ?? "" }
    : { source, agent, kind: "path", value: path };
}

/** The name of the profile that the pane's agent runs under, or would be resumed under. */
export function profileNameOf({ state, started }: Pane): string | undefined {
  const launch = (state.run ?? state.session)?.launch;
  return launch ? launch.profile : started?.cover?.profile.name;
}

/** Why a restart would hold the pane's session, as far as that can be known now. */
export function holdsOf({ profiles }: Services, { agent, launch }: Session): string[] {
  return differencesOf(launch, profileOf(launch, agent, profiles.latest.usable));
}

/** Whether the directory of the pane's session has gone, or has a name that is not UTF-8. */
export function lacksDirectory({ state, missingDirectory }: Pane): boolean {
  return missingDirectory !== undefined && missingDirectory === state.session?.launch?.cwd;
}

export function describePane(services: Services, pane: Pane): PaneInfo {
  const { registry, config, catalog } = services;
  const { shown, session, sessionConfirmed, reporter, forgetAt } = pane.state;
  const resumable =
    session !== undefined &&
    forgetAt === undefined &&
    config.session.resume_agents_on_restore &&
    catalog.find(session.agent) !== undefined &&
    holdsOf(services, session).length === 0 &&
    !lacksDirectory(pane) &&
    (sessionConfirmed || pane.resumeFault === undefined);
  return {
    pane_id: pane.id,
    terminal_id: pane.terminalId,
    workspace_id: pane.workspace.id,
    tab_id: pane.workspace.tabId,
    focused: registry.focusedPane === pane,
    agent_status: shown.status,
    revision: pane.revision,
    cwd: pane.cwd,
    foreground_cwd: pane.foregroundCwd,
    label: pane.label,
    name: pane.name,
    agent: shown.agent,
    profile: profileNameOf(pane),
    terminal_title: pane.terminalTitle,
    ...pane.presentation(),
    agent_session: session && describeSession(session),
    status_since_ms: pane.statusSince,
    resumable,
    message: reporter?.message,
  };
}

export function describeAgent(services: Services, pane: Pane): AgentInfo {
  const { label: _label, ...fields } = describePane(services, pane);
  return { ...fields, screen_detection_skipped: pane.state.reporter?.official || undefined };
}

export function describeStatus(pane: Pane, shown: Shown = pane.state.shown): StatusEvent["data"] {
  const { title, display_agent, state_labels } = pane.presentation(shown.agent);
  return {
    pane_id: pane.id,
    workspace_id: pane.workspace.id,
    agent_status: shown.status,
    agent: shown.agent,
    title,
    display_agent,
    state_labels,
  };
}

export function describeWorkspace(
  registry: Registry,
  workspace: Workspace,
  number = registry.numberOf(workspace),
): WorkspaceInfo {
  return {
    workspace_id: workspace.id,
    number,
    label: workspace.label,
    focused: registry.focused === workspace,
    pane_count: workspace.panes.size,
    tab_count: 1,
    active_tab_id: workspace.tabId,
    agent_status: workspace.status,
  };
}

export function describeTab(registry: Registry, workspace: Workspace): TabInfo {
  return {
    tab_id: workspace.tabId,
    workspace_id: workspace.id,
    number: 1,
    label: "1",
    focused: registry.focused === workspace,
    pane_count: workspace.panes.size,
    agent_status: workspace.status,
  };
}

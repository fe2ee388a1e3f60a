import { NOTHING_VISIBLE, type VisibleMetadata } from "../model/metadata.js";
import type { PaneState, Shown } from "../model/tracked-state.js";
import type { Services } from "../services.js";
import type { Pane } from "../tracking/tracked-agent.js";
import { noteAgentNames } from "../tracking/typing.js";
import type { Workspace } from "../workspaces/registry.js";
import { describePane, describeStatus, describeWorkspace } from "./describe.js";
import { notifyOfChanges } from "./notifications.js";

/** Tells subscribers, the engine and the saved session what a step of the state model changed. */
export function publishChange(
  services: Services,
  pane: Pane,
  before: PaneState,
  changes: readonly Shown[],
): void {
  const { events, saver } = services;
  const { state } = pane;
  const { presentation, tokens } = comparable(pane.presentation());
  const restyled = presentation !== pane.published.presentation;
  const updated =
    changes.length > 0 ||
    restyled ||
    tokens !== pane.published.tokens ||
    state.session !== before.session ||
    state.run?.launch !== before.run?.launch ||
    state.forgetAt !== before.forgetAt ||
    state.reporter?.message !== before.reporter?.message;
  pane.published = { presentation, tokens };

  if (state.shown.agent !== before.shown.agent) {
    const ids = { pane_id: pane.id, workspace_id: pane.workspace.id };
    events.emit(pane.id, () => ({
      event: "pane_agent_detected",
      data: { type: "pane_agent_detected", ...ids, agent: state.shown.agent },
    }));
  }
  for (const shown of changes.length === 0 && restyled ? [state.shown] : changes) {
    events.emit(pane.id, () => ({
      event: "pane.agent_status_changed",
      data: describeStatus(pane, shown),
    }));
  }
  if (updated) publishPane(services, pane);
  if (changes.length > 0 && pane.workspace.status !== pane.workspace.publishedStatus) {
    publishWorkspace(services, pane.workspace);
  }
  notifyOfChanges(services, pane, before.shown, changes);

  if (state.session !== before.session) saver.sessionChanged();
  if (state.run && state.run.pid !== before.run?.pid) noteAgentNames(services, pane);
  const adoptable = services.engine.kind === "tmux";
  const restated = changes.length > 0 || state.reporter?.state !== before.reporter?.state;
  if (state.run?.pid !== before.run?.pid || (adoptable && (updated || restated))) {
    saver.liveChanged();
  }
  pane.watcher?.stateChanged(before);
}

function comparable(visible: VisibleMetadata): Pane["published"] {
  if (visible === NOTHING_VISIBLE) return { presentation: "{}", tokens: "" };
  const { tokens, ...presentation } = visible;
  return { presentation: JSON.stringify(presentation), tokens: JSON.stringify(tokens) ?? "" };
}

/** For panes that were replaced while clients stayed connected, and may differ in anything. */
export function publishAll(services: Services): void {
  const { events, registry } = services;
  for (const pane of registry.listPanes()) {
    events.emit(pane.id, () => ({
      event: "pane.agent_status_changed",
      data: describeStatus(pane),
    }));
    publishPane(services, pane);
  }
  for (const workspace of registry.workspaces.values()) publishWorkspace(services, workspace);
}

export function publishPane(services: Services, pane: Pane): void {
  pane.revision++;
  decoratePane(services, pane);
  services.events.emit(pane.id, () => ({
    event: "pane_updated",
    data: { type: "pane_updated", pane: describePane(services, pane) },
  }));
}

export function publishWorkspace(services: Services, workspace: Workspace): void {
  decorateWorkspace(services, workspace);
  services.events.emit(undefined, () => ({
    event: "workspace_updated",
    data: { type: "workspace_updated", workspace: describeWorkspace(services.registry, workspace) },
  }));
}

export function decoratePane({ engine }: Services, pane: Pane): void {
  const { shown, reporter } = pane.state;
  const { title, display_agent, state_labels } = pane.presentation();
  engine.decoratePane(pane.id, {
    name: display_agent ?? pane.label ?? pane.name ?? shown.agent,
    status: shown.agent === undefined ? undefined : shown.status,
    statusLabel: state_labels?.[shown.status],
    label: title ?? reporter?.message,
  });
}

export function decorateWorkspace({ engine, registry }: Services, workspace: Workspace): void {
  const { status } = workspace;
  workspace.publishedStatus = status;
  engine.decorateWorkspace(workspace.id, {
    name: workspace.label,
    number: registry.numberOf(workspace),
    status: status === "unknown" ? undefined : status,
  });
}
